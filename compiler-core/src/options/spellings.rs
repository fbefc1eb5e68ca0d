//! How the values of options are written.
//!
//! Invariant: a value that is not understood is an error that says what would be.

use super::settings::{Argument, Entry, Field, Item, Result, Row, Value, words};
use super::values::*;
use std::path::PathBuf;

crate::choices! {
    bool as "true" { "true" => true, "false" => false }
    Checks as "true" { "true" => Checks::On, "false" => Checks::Off, "idle" => Checks::Idle }
    Conventions { "direct3d" => Conventions::Direct3d, "dxc" => Conventions::Dxc }
    Denormals { "any" => Denormals::Any, "preserve" => Denormals::Preserve, "ftz" => Denormals::FlushToZero }
    HeapLayout { "mutable" => HeapLayout::Mutable, "by_kind" => HeapLayout::ByKind, "native" => HeapLayout::Native }
    Language {
        "2016" => Language::Hlsl2016, "2017" => Language::Hlsl2017, "2018" => Language::Hlsl2018,
        "2021" => Language::Hlsl2021, "202x" => Language::Hlsl202x,
    }
    LayoutRules {
        "dx" => LayoutRules::DirectX, "relaxed" => LayoutRules::Relaxed, "gl" => LayoutRules::Gl,
        "scalar" => LayoutRules::Scalar,
    }
    MatrixOrder { "column_major" => MatrixOrder::ColumnMajor, "row_major" => MatrixOrder::RowMajor }
    RegisterClass { "b" => RegisterClass::B, "t" => RegisterClass::T, "s" => RegisterClass::S, "u" => RegisterClass::U }
    RegisterNumbering { "apart" => RegisterNumbering::Apart, "plain" => RegisterNumbering::Plain }
    Target {
        "1.0" => Target::Vulkan1_0, "1.1" => Target::Vulkan1_1, "1.2" => Target::Vulkan1_2,
        "1.3" => Target::Vulkan1_3, "1.4" => Target::Vulkan1_4,
    }
}

impl<T: Value> Value for Option<T> {
    const BARE: Option<&'static str> = T::BARE;

    fn parse(argument: &Argument) -> Result<Self> {
        T::parse(argument).map(Some)
    }

    fn choices() -> String {
        T::choices()
    }

    /// A switch that is not set follows the conventions.
    fn shown(&self) -> String {
        T::BARE.map_or("", |_| "by the conventions").into()
    }
}

impl Value for String {
    fn parse(argument: &Argument) -> Result<Self> {
        Ok(argument.word.clone())
    }
}

impl Value for u32 {
    fn parse(argument: &Argument) -> Result<Self> {
        argument
            .word
            .replace('_', "")
            .parse()
            .map_err(|_| argument.invalid("expected a whole number"))
    }

    fn shown(&self) -> String {
        self.to_string()
    }
}

impl Value for ShaderModel {
    fn parse(argument: &Argument) -> Result<Self> {
        let Self(major, newest) = Self::NEWEST;
        let minor = (0..=newest).find(|minor| argument.word == format!("{major}.{minor}"));
        let unknown = || {
            argument.invalid(format!("expected a shader model from {major}.0 to {major}.{newest}"))
        };
        minor.map(|minor| Self(major, minor)).ok_or_else(unknown)
    }

    fn shown(&self) -> String {
        format!("`{}.{}`", self.0, self.1)
    }
}

impl Value for Slot {
    fn parse(argument: &Argument) -> Result<Self> {
        match &argument.list()[..] {
            [set, binding] => Ok(Self {
                set: Value::parse(set.alone()?)?,
                binding: Value::parse(binding.alone()?)?,
            }),
            _ => Err(argument.invalid("expected `(set, binding)`")),
        }
    }
}

impl Value for Stage {
    fn parse(argument: &Argument) -> Result<Self> {
        let help =
            "expected a stage as in `[shader(\"...\")]`, such as `vertex`, `pixel` or `compute`";
        Self::from_name(&argument.word).ok_or_else(|| argument.invalid(help))
    }
}

/// `t3`, or `t3.space1`.
impl Value for Register {
    fn parse(argument: &Argument) -> Result<Self> {
        let read = || {
            let (name, space) = argument.word.split_once(".space").unwrap_or((&argument.word, "0"));
            let (letter, number) = name.split_at_checked(1)?;
            let class = Value::parse(&Argument::parse(letter)).ok()?;
            Some(Self { class, number: number.parse().ok()?, space: space.parse().ok()? })
        };
        read().ok_or_else(|| argument.invalid("expected a register, such as `t3` or `t3.space1`"))
    }
}

impl Value for DebugInfo {
    const BARE: Option<&'static str> = Some("true");

    fn parse(argument: &Argument) -> Result<Self> {
        let level = argument.choice(&[("false", 0), ("lines", 1), ("true", 2), ("rich", 3)])?;
        Ok(Self {
            file: level >= 1,
            lines: level >= 1,
            source: level >= 2,
            tool: level >= 2,
            rich: level >= 3,
        })
    }

    fn shown(&self) -> String {
        self.file.shown()
    }
}

const WARNINGS: [(&str, WarningLevel); 3] =
    [("allow", WarningLevel::Allow), ("warn", WarningLevel::Warn), ("deny", WarningLevel::Deny)];

impl Field for WarningOptions {
    fn set(&mut self, entry: &Entry) -> Result<()> {
        let level = entry.value()?.choice(&WARNINGS)?;
        self.silence_all = level == WarningLevel::Allow;
        self.as_errors = level == WarningLevel::Deny;
        Ok(())
    }

    fn describe(&self, row: &mut Row) {
        (row.default, row.choices) = ("`warn`".into(), words(&WARNINGS));
    }
}

impl Field for EntryPoints {
    fn set(&mut self, entry: &Entry) -> Result<()> {
        if entry.key.word == "library" {
            let mut is_library = false;
            is_library.set(entry)?;
            if is_library {
                *self = Self::Library;
            }
            return Ok(());
        }
        let named = |item: &Entry| {
            Ok((item.key.word.clone(), item.value.as_ref().map(Stage::parse).transpose()?))
        };
        match entry.value()?.list().iter().map(named).collect::<Result<Vec<_>>>()? {
            list if list.is_empty() => {
                Err(entry.value()?.invalid("expected at least one entry point"))
            }
            list => {
                *self = Self::Named(list);
                Ok(())
            }
        }
    }
}

impl Item for String {
    fn parse(entry: &Entry) -> Result<Self> {
        Value::parse(entry.alone()?)
    }
}

impl Item for PathBuf {
    fn parse(entry: &Entry) -> Result<Self> {
        Ok(entry.alone()?.source.clone().into())
    }
}

impl<K: Value, V: Value> Item for (K, V) {
    fn parse(entry: &Entry) -> Result<Self> {
        Ok((K::parse(&entry.key)?, V::parse(entry.value()?)?))
    }
}

impl Item for RegisterShift {
    fn parse(entry: &Entry) -> Result<Self> {
        let (class, amount) = Item::parse(entry)?;
        Ok(Self { class, space: None, amount })
    }
}

pub(super) fn defines(defines: &mut Vec<(String, String)>, entry: &Entry) -> Result<()> {
    let define = |item: Entry| (item.key.word, item.value.map_or("1".into(), |value| value.source));
    defines.extend(entry.value()?.list().into_iter().map(define));
    Ok(())
}
