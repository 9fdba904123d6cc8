//! A symbol as the programmer wrote it.

use cpp_demangle::{DemangleOptions, Symbol};

pub fn is_mangled(symbol: &str) -> bool {
    symbol.starts_with("_Z") || symbol.starts_with("_R")
}

/// Without parameters, return type or hash.
pub fn demangle(symbol: &str) -> String {
    if is_mangled(symbol)
        && let Ok(rust) = rustc_demangle::try_demangle(symbol)
    {
        return format!("{rust:#}");
    }
    // A compiler's copy of a function is named like `blur.isra.0`. Go's names have dots of their own.
    let suffixes = [".isra.", ".constprop.", ".part.", ".cold", ".lto_priv.", ".llvm."];
    let end = suffixes.iter().filter_map(|suffix| symbol.find(suffix)).min();
    let symbol = &symbol[..end.unwrap_or(symbol.len())];
    demangle_cpp(symbol).unwrap_or_else(|| symbol.into())
}

fn demangle_cpp(symbol: &str) -> Option<String> {
    // The parser would read a C function `f` as the type `float`.
    if !symbol.starts_with("_Z") {
        return None;
    }
    let options = DemangleOptions::new().no_params().no_return_type();
    Symbol::new(symbol.as_bytes()).ok()?.demangle_with_options(&options).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_all_but_their_path() {
        for (symbol, name) in [
            ("f", "f"),
            ("blur.constprop.0.isra.0", "blur"),
            ("main.work", "main.work"),
            ("_ZN4Blur5applyEi", "Blur::apply"),
            ("_ZNK4Blur5applyEi.cold", "Blur::apply"),
            ("_Z4blurIfEvT_", "blur<float>"),
            ("_ZN3app4blur17h0123456789abcdefE", "app::blur"),
            ("_RNvCs1234_3app4blur", "app::blur"),
            ("_Z$", "_Z$"),
        ] {
            assert_eq!(demangle(symbol), name);
        }
    }
}
