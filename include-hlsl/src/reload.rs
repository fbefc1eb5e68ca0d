//! `ShaderWatcher`, in the module of a program with the option `reload`.
//!
//! Invariant: where it does not work it is empty, and refers to neither the compiler nor the sources.

#[cfg(feature = "reload")]
pub use include_hlsl_driver::reload::ReloadError;

/// Why a changed shader cannot replace the running one. Without the feature `reload` there is no such case.
#[cfg(not(feature = "reload"))]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ReloadError {}

#[cfg(not(feature = "reload"))]
impl core::fmt::Display for ReloadError {
    fn fmt(&self, _: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match *self {}
    }
}

#[cfg(not(feature = "reload"))]
impl core::error::Error for ReloadError {}

#[cfg(feature = "reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __watcher {
    (when: ($($when:tt)*), key: ($($key:ident: $key_type:ty)?), recipe: $recipe:expr, layout: $layout:literal,
        entries: [$(($field:ident, $language:ident, $name:literal, $stage:ident)),*]
    ) => {
        $crate::__watcher_methods!(($($key: $key_type)?));
        #[cfg(not($($when)*))]
        $crate::__watcher_methods!(@idle ($($key_type)?));

        /// Gives new code when a source of this shader is saved.
        #[cfg($($when)*)]
        #[derive(Debug)]
        pub struct ShaderWatcher($crate::__private::reload::Watcher);

        #[cfg($($when)*)]
        impl ShaderWatcher {
            fn start() -> Self {
                Self($crate::__private::reload::Watcher::new($recipe, $layout))
            }

            #[allow(clippy::needless_update)]
            fn next(&mut self, prints: bool, $($key: $key_type)?) -> $crate::__watcher_methods!(@result) {
                let new = self.0.poll(0 $(+ $key.index())?, prints)?;
                ::core::result::Result::Ok(new.map(|new| ShaderCode {
                    $($field: new.$language($name, $crate::__private::reload::Stage::$stage),)*
                    ..code($($key)?)
                }))
            }
        }
    };
}

#[cfg(not(feature = "reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __watcher {
    (when: ($($when:tt)*), key: ($($key:ident: $key_type:ty)?), $($rest:tt)*) => {
        $crate::__watcher_methods!(@idle ($($key_type)?));
        $crate::__watcher_methods!(
            ($($key: $key_type)?)
            #[cfg_attr($($when)*, deprecated = "it sees no edit without the feature `reload` of include-hlsl")]
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __watcher_methods {
    (@result) => { ::core::result::Result<::core::option::Option<ShaderCode<'_>>, $crate::ReloadError> };

    (@idle ($($key_type:ty)?)) => {
        /// Gives new code when a source of this shader is saved, but not in this build.
        #[derive(Debug)]
        pub struct ShaderWatcher(());

        impl ShaderWatcher {
            #[inline]
            fn start() -> Self {
                Self(())
            }

            #[inline]
            fn next(&mut self, _: bool, $(_: $key_type)?) -> $crate::__watcher_methods!(@result) {
                ::core::result::Result::Ok(::core::option::Option::None)
            }
        }
    };

    (($($key:ident: $key_type:ty)?) $(#[$attribute:meta])?) => {
        impl ShaderWatcher {
            /// Starts to watch. Edits since the crate was built count too.
            #[must_use]
            #[inline]
            #[allow(clippy::new_without_default)]
            $(#[$attribute])?
            pub fn new() -> Self {
                Self::start()
            }

            /// The new code, once for each edit. Errors and warnings go to standard error.
            ///
            /// It never waits for the compiler, which takes the permutations that are asked for first.
            #[inline]
            pub fn poll(&mut self, $($key: $key_type)?) -> ::core::option::Option<ShaderCode<'_>> {
                self.next(true, $($key)?).ok().flatten()
            }

            /// As [`Self::poll`], but it prints nothing.
            ///
            /// # Errors
            ///
            /// Once for each edit that has errors, or that the Rust code does not fit.
            #[inline]
            pub fn try_poll(&mut self, $($key: $key_type)?) -> $crate::__watcher_methods!(@result) {
                self.next(false, $($key)?)
            }
        }
    };
}
