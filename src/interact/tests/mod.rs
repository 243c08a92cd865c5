mod desk;
mod keyboard;
mod pages;
mod painting;
mod random;
mod review;
