//! Changes HLSL by tokens, expressions and lines. Changed bytes seldom get past the parser.
//!
//! Invariant: the result depends only on the inputs and the seed.

use std::ops::Range;

/// Words that can stand for one another, in rows.
const KIN: &str = include_str!("kin");

pub(crate) struct Random(pub u64);

impl Random {
    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(0x1405_7B7E_F767_814F);
        (self.0 >> 33) as usize % end.max(1)
    }

    fn pick<T: Clone>(&mut self, list: &[T]) -> Option<T> {
        list.get(self.below(list.len())).cloned()
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The runs of letters and digits, and those of operators.
fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let class = |byte: u8| (is_in_word(byte), b"+-*/%&|^<>=!~".contains(&byte));
    let (mut found, mut start) = (Vec::new(), 0);
    for run in text.chunk_by(|&a, &b| class(a) == class(b)) {
        if class(run[0]) != (false, false) {
            found.push(start..start + run.len());
        }
        start += run.len();
    }
    found
}

/// A word with the members, subscripts and arguments after it.
fn operand(text: &[u8], random: &mut Random) -> Option<Range<usize>> {
    let word = random.pick(&tokens(text)).filter(|token| is_in_word(text[token.start]))?;
    let mut depth = 0;
    let goes_on = |&&byte: &&u8| {
        let is_inside = depth > 0;
        depth += i32::from(b"([".contains(&byte)) - i32::from(b")]".contains(&byte));
        is_inside || depth > 0 || byte == b'.' || is_in_word(byte)
    };
    Some(word.start..word.end + text[word.end..].iter().take_while(goes_on).count())
}

/// A line, and those after it that close its braces.
fn lines(text: &[u8], random: &mut Random) -> Range<usize> {
    let before = &text[..random.below(text.len())];
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let mut depth = 0;
    let ends = |&byte: &u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b'\n' && depth <= 0
    };
    start..text[start..].iter().position(ends).map_or(text.len(), |length| start + length + 1)
}

/// A token, and another word of a row that has it. `float3` is `float` and `3`.
fn relative(text: &[u8], random: &mut Random) -> Option<(Range<usize>, Vec<u8>)> {
    let mut token = random.pick(&tokens(text))?;
    let word = &text[token.clone()];
    if let [.., b'a'..=b'z', b'1'..=b'4'] = word {
        token = [token.start..token.end - 1, token.end - 1..token.end][random.below(2)].clone();
    }
    let has_it = |row: &&str| row.split(' ').any(|word| word.as_bytes() == &text[token.clone()]);
    let row = random.pick(&KIN.lines().filter(has_it).collect::<Vec<_>>())?;
    Some((token, random.pick(&row.split(' ').collect::<Vec<_>>())?.into()))
}

/// What to replace in `text`, and with what, which may come from `donor`.
fn edit(text: &[u8], donor: &[u8], random: &mut Random) -> Option<(Range<usize>, Vec<u8>)> {
    Some(match random.below(10) {
        0..=3 => relative(text, random)?,
        4 => (random.pick(&tokens(text))?, donor[random.pick(&tokens(donor))?].into()),
        5 | 6 => (operand(text, random)?, donor[operand(donor, random)?].into()),
        7 => (lines(text, random), Vec::new()),
        _ => {
            let at = lines(text, random).start;
            (at..at, donor[lines(donor, random)].into())
        }
    })
}

pub(crate) fn mutate(text: &[u8], donor: &[u8], random: &mut Random) -> Vec<u8> {
    match (0..20).find_map(|_| edit(text, donor, random)) {
        Some((old, new)) => [&text[..old.start], &new, &text[old.end..]].concat(),
        None => text.into(),
    }
}
