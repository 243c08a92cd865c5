mod plans;
mod training;
