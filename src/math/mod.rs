//! Matrix product, PCA, leading eigenvector and neighbours.
