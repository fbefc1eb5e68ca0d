//! Options by name, as the macro and the command line give them.
//!
//! Invariant: both read their own syntax into [`Entry`]s, so an option has one parser.

pub use super::flags::{best_flag, flag};

/// No option has brackets inside one another as deep as this.
const DEPTH: u32 = 8;

/// `key` or `key = value`.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Argument,
    pub value: Option<Argument>,
}

/// A word, a string, or entries in brackets.
#[derive(Clone, Debug, Default)]
pub struct Argument {
    /// A number by which its reader finds where it stands.
    pub place: usize,
    /// Without quotes, and without the spaces between tokens.
    pub word: String,
    /// Without quotes.
    pub source: String,
    pub items: Option<Vec<Entry>>,
}

/// What is wrong with the argument at `place`.
#[derive(Debug)]
pub struct Invalid {
    pub place: usize,
    pub text: String,
}

pub type Result<T> = std::result::Result<T, Invalid>;

impl Entry {
    pub fn value(&self) -> Result<&Argument> {
        let missing = || self.key.invalid(format!("`{}` needs `=` and a value", self.key.word));
        self.value.as_ref().ok_or_else(missing)
    }

    /// The key of an entry that must not have a value.
    pub fn alone(&self) -> Result<&Argument> {
        match &self.value {
            Some(value) => Err(value.invalid(format!("`{}` takes no value", self.key.word))),
            None => Ok(&self.key),
        }
    }

    /// Reads `a, b = 1, c = (2, 3)`. Quotes and brackets keep commas in.
    fn parse_all(text: &str, depth: u32) -> Vec<Self> {
        let argument = |text| Argument::parse_within(text, depth);
        let entry = |text| match split_outside_brackets(text, '=')[..] {
            [key, _, ..] => {
                Self { key: argument(key), value: Some(argument(&text[key.len() + 1..])) }
            }
            _ => Self { key: argument(text), value: None },
        };
        split_outside_brackets(text, ',')
            .into_iter()
            .filter(|it| !it.trim().is_empty())
            .map(entry)
            .collect()
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let separates = |character| {
        is_quoted ^= character == '"';
        match character {
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == separator && depth == 0 && !is_quoted
    };
    text.split(separates).collect()
}

impl Argument {
    pub fn parse(text: &str) -> Self {
        Self::parse_within(text, DEPTH)
    }

    fn parse_within(text: &str, depth: u32) -> Self {
        let text = text.trim();
        let source = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(text);
        let inside =
            text.strip_prefix(['(', '[', '{']).and_then(|it| it.strip_suffix([')', ']', '}']));
        let items =
            inside.zip(depth.checked_sub(1)).map(|(inside, depth)| Entry::parse_all(inside, depth));
        Self { place: 0, word: source.into(), source: source.into(), items }
    }

    pub fn invalid(&self, text: impl Into<String>) -> Invalid {
        Invalid { place: self.place, text: text.into() }
    }

    /// One value stands for a list of one.
    pub fn list(&self) -> Vec<Entry> {
        self.items.clone().unwrap_or_else(|| vec![Entry { key: self.clone(), value: None }])
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|choice| choice.0 == self.word);
        found
            .map(|choice| choice.1)
            .ok_or_else(|| self.invalid(format!("expected one of {}", words(choices))))
    }
}

/// The names of some choices, each in backticks.
pub fn words<T>(choices: &[(&str, T)]) -> String {
    choices.iter().map(|choice| format!("`{}`", choice.0)).collect::<Vec<_>>().join(", ")
}

/// What one argument can stand for.
pub trait Value: Sized {
    /// What the key alone means, if it means something.
    const BARE: Option<&'static str> = None;

    fn parse(argument: &Argument) -> Result<Self>;

    /// Its words, if it is one of a few.
    fn choices() -> String {
        String::new()
    }

    /// How the manual gives it as a default.
    fn shown(&self) -> String {
        String::new()
    }
}

/// The type of an option's field.
pub trait Field {
    fn set(&mut self, entry: &Entry) -> Result<()>;

    fn describe(&self, _row: &mut Row) {}
}

impl<T: Value> Field for T {
    fn set(&mut self, entry: &Entry) -> Result<()> {
        *self = match (&entry.value, T::BARE) {
            (None, Some(word)) => T::parse(&Argument::parse(word))?,
            _ => T::parse(entry.value()?)?,
        };
        Ok(())
    }

    fn describe(&self, row: &mut Row) {
        (row.default, row.choices, row.is_switch) = (self.shown(), T::choices(), T::BARE.is_some());
    }
}

/// An element of an option that is a list.
pub trait Item: Sized {
    fn parse(entry: &Entry) -> Result<Self>;
}

impl<T: Item> Field for Vec<T> {
    fn set(&mut self, entry: &Entry) -> Result<()> {
        entry.value()?.list().iter().try_for_each(|item| T::parse(item).map(|it| self.push(it)))
    }
}

/// One name of an option.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub example: &'static str,
    pub doc: String,
    pub default: String,
    pub choices: String,
    /// Whether its name alone sets it.
    pub is_switch: bool,
}

impl Row {
    pub fn name(&self) -> &'static str {
        name_in(self.example)
    }
}

pub fn name_in(example: &str) -> &str {
    example.split_once(' ').map_or(example, |(name, _)| name)
}

/// A struct that [`options!`](crate::options!) has defined.
pub trait Table {
    /// Applies `entry`, unless no option has its name.
    fn set(&mut self, entry: &Entry) -> Option<Result<()>>;

    /// Its options, with the present values as their defaults.
    fn rows(&self) -> Vec<Row>;
}

/// Defines structs of options. A row is `field: Type = default`, then its examples, each of which gives
/// it a name. `by f` reads it with `f`, and `=> Table` takes in the rows of another such struct.
#[doc(hidden)]
#[macro_export]
macro_rules! options {
    ($(
        $(#[doc = $title:literal])*
        pub struct $name:ident {$(
            $(#[doc = $doc:literal])*
            $(@$hidden:ident)? $field:ident: $ty:ty = $default:expr
                $(, $example:literal $(by $parser:path)?)* $(=> $table:ident)?;
        )*}
    )*) => {$(
        $(#[doc = $title])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[doc = $doc])*
            $(#[doc($hidden)])?
            pub $field: $ty,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl $crate::settings::Table for $name {
            fn set(&mut self, entry: &$crate::settings::Entry) -> Option<$crate::settings::Result<()>> {
                $(
                    $(if entry.key.word == $crate::settings::name_in($example) {
                        return Some($crate::options!(@parser $($parser)?)(&mut self.$field, entry));
                    })*
                    $(if let Some(outcome) = $crate::settings::$table::set(&mut self.$field, entry) {
                        return Some(outcome);
                    })?
                )*
                None
            }

            fn rows(&self) -> Vec<$crate::settings::Row> {
                let mut rows = Vec::new();
                $(
                    let _doc = concat!($($doc),*).trim();
                    $(
                        let mut row = $crate::settings::Row { example: $example, doc: _doc.into(), ..Default::default() };
                        $crate::settings::Field::describe(&self.$field, &mut row);
                        row.is_switch |= row.name() == $example;
                        rows.push(row);
                    )*
                    $(rows.extend($crate::settings::$table::rows(&self.$field));)?
                )*
                rows
            }
        }

        $crate::stored_structs! { $name { $($field),* } }
    )*};
    (@parser) => { $crate::settings::Field::set };
    (@parser $parser:path) => { $parser };
}

/// Makes types [`Value`]s, each from a list of its words.
#[doc(hidden)]
#[macro_export]
macro_rules! choices {
    ($($ty:ty $(as $bare:literal)? { $($word:literal => $value:expr),* $(,)? })*) => {$(
        impl $crate::settings::Value for $ty {
            $(const BARE: Option<&'static str> = Some($bare);)?

            fn parse(argument: &$crate::settings::Argument) -> $crate::settings::Result<Self> {
                argument.choice(&[$(($word, $value)),*])
            }

            fn choices() -> String {
                $crate::settings::words(&[$(($word, ())),*])
            }

            fn shown(&self) -> String {
                $(if *self == $value { return format!("`{}`", $word); })*
                "by the conventions".into()
            }
        }
    )*};
}
