use std::fmt;

/// A number as people read it: to four significant digits, or all of a whole part below a billion.
///
/// With `{:#}`, zeros at the end stay, so that a table's column has the same digits in each row.
///
/// ```
/// use sbst_traits::figure;
///
/// let numbers = [0.1 + 0.2, 2.0 / 3.0, 123_456.7, 5e-7];
/// assert_eq!(numbers.map(|one| figure(one).to_string()), ["0.3", "0.6667", "123457", "5e-7"]);
/// assert_eq!(format!("{:#}", figure(0.63)), "0.6300");
/// assert_eq!(figure(2.0 / 3.0).digits(2).to_string(), "0.67");
/// ```
pub fn figure(number: f64) -> Figure {
    Figure { number, digits: 4 }
}

/// See [`figure`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Figure {
    number: f64,
    digits: u8,
}

impl Figure {
    /// Sets the number of significant digits, which is at least 1.
    pub fn digits(self, digits: u8) -> Self {
        Self { digits: digits.max(1), ..self }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { number, digits } = *self;
        let text = match number.abs().log10().floor() {
            _ if number == 0.0 => "0".to_owned(),
            magnitude @ -3.0..9.0 => {
                format!("{number:.*}", (f64::from(digits - 1) - magnitude) as usize)
            }
            _ => format!("{number:.*e}", usize::from(digits - 1)),
        };
        let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
        if f.alternate() || !mantissa.contains('.') {
            return f.pad(&text);
        }
        f.pad(&[mantissa.trim_end_matches('0').trim_end_matches('.'), exponent].concat())
    }
}
