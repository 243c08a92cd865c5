mod fake_page;
mod keyboard;
mod pages;
mod painting;
mod random;
mod review;
