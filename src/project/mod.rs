//! Items, the label tree and the log of answers.
