/// A [`Measurement`](crate::Measurement) with numbers in place of its names.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub benchmark: usize,
    pub unit: usize,
    pub value: Option<f64>,
    pub error: Option<f64>,
    pub change: Option<f64>,
    pub seconds: Option<f64>,
}

/// The entries of one version, by column: a history has millions of them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Entries {
    /// The benchmark and the unit.
    names: Vec<[u32; 2]>,
    /// NaN stands for no number, and a column ends after its last one.
    numbers: [Vec<f64>; 4],
}

impl Entries {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn position(&self, benchmark: usize) -> Option<usize> {
        self.names.iter().position(|names| names[0] as usize == benchmark)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Entry {
        let [benchmark, unit] = self.names[index].map(|name| name as usize);
        let number =
            |column: usize| self.numbers[column].get(index).copied().filter(|x| !x.is_nan());
        Entry {
            benchmark,
            unit,
            value: number(0),
            error: number(1),
            change: number(2),
            seconds: number(3),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Replaces the entry at `index`, or adds it if that is the end.
    #[inline]
    pub fn set(&mut self, index: usize, entry: Entry) {
        let names = [entry.benchmark as u32, entry.unit as u32];
        match self.names.get_mut(index) {
            Some(old) => *old = names,
            None => self.names.push(names),
        }
        let numbers = [entry.value, entry.error, entry.change, entry.seconds];
        for (column, number) in self.numbers.iter_mut().zip(numbers) {
            if let Some(old) = column.get_mut(index) {
                *old = number.unwrap_or(f64::NAN);
            } else if let Some(number) = number {
                column.resize(index, f64::NAN);
                column.push(number);
            }
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.names.shrink_to_fit();
        self.numbers.iter_mut().for_each(Vec::shrink_to_fit);
    }
}
