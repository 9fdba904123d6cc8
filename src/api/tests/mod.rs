mod headers;
mod showing;

pub use headers::{RustType, Signature};
