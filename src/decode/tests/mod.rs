mod archives;
mod drawn;
mod headers;
mod pixels;
