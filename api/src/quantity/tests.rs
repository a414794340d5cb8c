use super::{Quantity, QuantityError};

fn quantity(text: &str) -> Quantity {
    text.parse().unwrap()
}

#[test]
fn quantities_print_as_kubernetes_prints_them() {
    let pairs = "0Gi=0 -0=0 0.25=250m 1000m=1 1500=1500 2000=2k 1.5Gi=1536Mi 1024Mi=1Gi 0.5Ki=512 \
        1.1Ki=1126400m 0.9765625Ki=1k .5=500m 5.0=5 -1.5M=-1500k 1E=1E 12e6=12e6 1e4=10e3 \
        10e-1=1 0.1n=1n -0.1n=-1n 1e-40=1e-9 7Ei=7Ei 8Ei=9223372036854775807 \
        0.0000000000000000000001Ei=115293n 123456789012345678901=123456789012345678901";
    for (text, printed) in pairs.split(' ').map(|pair| pair.split_once('=').unwrap()) {
        assert_eq!(quantity(text).to_string(), printed, "{text}");
    }
}

/// The API server echoes the first three as written, and drops the suffix of the last.
#[test]
fn printing_is_always_canonical() {
    for (text, printed) in [("+1", "1"), ("007", "7"), ("1.5e-2", "15e-3"), ("1000E", "1000E")] {
        assert_eq!(quantity(text).to_string(), printed);
    }
}

#[test]
fn what_is_no_quantity_is_refused() {
    for text in ["", " 1", "1 ", "1K", "1ki", "1.2.3", "--1", "1e", "1e1.5", "Gi", ".", "1é"] {
        assert_eq!(text.parse::<Quantity>(), Err(QuantityError::Malformed), "{text}");
    }
    assert_eq!("1e2147483647".parse::<Quantity>(), Err(QuantityError::OutOfRange));
    assert_eq!("0".repeat(257).parse::<Quantity>(), Err(QuantityError::TooLong));
}

#[test]
fn comparison_ignores_notation() {
    assert_eq!(quantity("1Ki"), quantity("1024"));
    assert!(quantity("1G") < quantity("1Gi") && quantity("-1") < quantity("1n"));
}

#[test]
fn arithmetic_is_exact_and_checked() {
    let sum = |a, b| quantity(a).checked_add(quantity(b)).map(|sum| sum.to_string());
    assert_eq!(sum("1Gi", "1G").unwrap(), "2073741824");
    assert_eq!(sum("0", "1Gi").unwrap(), "1Gi");
    assert_eq!(sum("1Ei", "1n").unwrap(), "1152921504606846976000000001n");
    assert_eq!(sum("1e29", "1e29"), None);
    assert_eq!(quantity("1Gi").checked_sub(quantity("1Mi")).unwrap().to_string(), "1023Mi");
    assert_eq!(quantity("-1e29").checked_sub(quantity("1e29")), None);
    assert_eq!(quantity("250m").checked_mul(8).unwrap().to_i64(), Some(2));
}

#[test]
fn a_product_is_exact_until_it_is_cut_off() {
    let table = [
        ("1Gi", "1.5", 0, Some("1536Mi")),
        ("1Gi", "1.1", 0, Some("1181116006")),
        ("333m", "1.5", 3, Some("499m")),
        ("0.999999999", "1.000000001", 9, Some("999999999n")),
        ("9007199254740993", "1.000000001", 0, Some("9007199263748192")),
        ("1e29", "1.5", 0, Some("150e27")),
        ("1n", "1e29", 0, Some("100E")),
        ("1e29", "1.8", 0, None),
        ("1e29", "1e29", 0, None),
    ];
    for (amount, factor, places, product) in table {
        let found = quantity(amount).times(quantity(factor), places).map(|it| it.to_string());
        assert_eq!(found.as_deref(), product, "{amount} {factor}");
    }
}
