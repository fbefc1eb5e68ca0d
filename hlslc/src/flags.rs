//! The table of flags, from which `--help` is made too.
//!
//! Invariant: a flag is taken without effect only if it could not change what the module means.

use crate::command::{Action, Command};
use crate::values::*;
use compiler_core::{HeapLayout, LayoutRules, MatrixOrder, RegisterClass};

type Apply = fn(&mut Command, &[&str]) -> Outcome;

pub(crate) struct Flag {
    pub names: &'static [&'static str],
    /// A word for each value.
    pub values: &'static str,
    help: &'static str,
    pub apply: Apply,
}

impl Flag {
    pub(crate) fn name(&self) -> &'static str {
        self.names[0]
    }

    pub(crate) fn usage(&self) -> String {
        let gap = if self.values.is_empty() || self.name().ends_with('=') { "" } else { " " };
        format!("{}{gap}{}", self.names.join(", "), self.values)
    }
}

/// Each row is `names (values) help => action;`. The action has the command and the values.
macro_rules! flags {
    (|$command:ident, $words:ident| $($title:literal {
        $($($name:literal)+ ($($values:literal)?) $help:tt $(=> $action:expr)?;)*
    })*) => {
        &[$(($title, &[$(Flag {
            names: &[$($name),+],
            values: concat!($($values)?),
            help: $help,
            apply: |$command, $words| {
                let _ = (&$command, $words);
                $($action?;)?
                Ok(())
            },
        }),*])),*]
    };
}

const CONTAINER: &str = "which is for DXIL's files";
const INSIDES: &str = "which is for work on DXC itself";
const OLD: &str = "which changes how a source is read";

const SECTIONS: &[(&str, &[Flag])] = flags! { |c, v|
    "Output" {
        "-Fo" "-o" ("FILE") "write the SPIR-V or WGSL"
            => set(&mut c.object_file, Some(v[0].into()));
        "-Fc" ("FILE") "write its disassembly, which is printed if nothing else is asked for"
            => set(&mut c.listing_file, Some(v[0].into()));
        "-Fh" ("FILE") "write it as a C header" => set(&mut c.header_file, Some(v[0].into()));
        "-Vn" ("NAME") "name the header's array; the default is g_ and the entry point"
            => set(&mut c.header_variable, Some(c_name(v[0])?));
        "-Fe" ("FILE") "write the warnings and errors" => set(&mut c.log_file, Some(v[0].into()));
        "--reflect" ("FILE") "write its entry points, bindings and types as JSON"
            => set(&mut c.reflection_file, Some(v[0].into()));
        "--rust" ("FILE") "write its Rust bindings" => set(&mut c.rust_file, Some(v[0].into()));
        "-P" () "only preprocess, to the input's name with the extension .i"
            => set(&mut c.action, Action::Preprocess);
        "-Fi" ("FILE") "write the preprocessed text here instead"
            => set(&mut c.preprocessed_file, Some(v[0].into()));
        "-M" () "only print a Make rule with the files that are read"
            => set(&mut c.action, Action::ListDependencies);
        "-MD" () "compile, and write that rule to the output's name with the extension .d"
            => set(&mut c.writes_dependencies, true);
        "-MF" ("FILE") "write the rule here instead"
            => set(&mut c.dependency_file, Some(v[0].into()));
        "-MT" ("NAME") "name the rule's target; the default is the output"
            => set(&mut c.dependency_target, Some(v[0].into()));
        "-H" "-Vi" () "print the files that are included" => set(&mut c.lists_includes, true);
        "-encoding" ("utf8") "write text as UTF-8 (the default)" => encoding(v[0]);
        "--emit-ir" () "print the final IR, whose format is not stable"
            => set(&mut c.options.compiler.keep_ir, true);
        "--verify-ir" () "check the IR between passes" => set(&mut c.options.compiler.verify_ir, true);
        "-ftime-report" () "tell the time of each phase" => set(&mut c.reports_time, true);
        "--batch" ("FILE") "run each line of this file as a job, with the other flags added"
            => set(&mut c.batch_file, Some(v[0].into()));
        "--threads" ("COUNT") "run at most so many jobs at once; the default is one for each core"
            => set(&mut c.threads, Some(threads(v[0])?));
        "--help" "-help" "-h" "-?" () "print this text" => set(&mut c.action, Action::Help);
        "--version" () "print the version" => set(&mut c.action, Action::Version);
    }
    "Language" {
        "-T" ("PROFILE")
            "stage and shader model: vs, hs, ds, gs, as, ms, ps, cs or lib, as in ps_6_0"
            => profile(c, v[0]);
        "-E" ("NAME") "the entry point; with -T the default is main"
            => set(&mut c.entry_point, Some(v[0].into()));
        "-HV" ("VERSION") "2016, 2017, 2018, 2021 (the default) or 202x"
            => set(&mut c.options.compiler.language, word(v[0])?);
        "-D" ("NAME[=VALUE]") "define a macro" => define(&mut c.options.compiler, v[0]);
        "-I" ("FOLDER") "search this folder for includes"
            => add(&mut c.options.compiler.include_dirs, v[0].into());
        "-enable-16bit-types" () "make half and the minimum-precision types 16 bits wide"
            => set(&mut c.options.compiler.enable_16bit_types, true);
        "-flegacy-macro-expansion" () "expand a macro's arguments before ## joins them"
            => set(&mut c.options.compiler.legacy_macro_expansion, true);
        "-Zpc" () "store matrices column by column (the default)"
            => set(&mut c.options.compiler.matrix_order, MatrixOrder::ColumnMajor);
        "-Zpr" () "store matrices row by row"
            => set(&mut c.options.compiler.matrix_order, MatrixOrder::RowMajor);
        "-WX" () "make warnings errors" => warning(&mut c.options.compiler.warnings, "error");
        "-no-warnings" "-w" () "show no warnings"
            => set(&mut c.options.compiler.warnings.silence_all, true);
        "-W" ("SETTING")
            "-Wno-NAME, -WNAME, -Werror=NAME or -Wno-error=NAME, for one kind of warning"
            => warning(&mut c.options.compiler.warnings, v[0]);
    }
    "Code" {
        "-O3" "-O2" "-O1" () "optimize (the default)" => set(&mut c.options.compiler.optimize, true);
        "-Oconfig=" ("PASSES") "optimize, with our own passes in place of those of spirv-opt"
            => set(&mut c.options.compiler.optimize, true);
        "-O0" "-Od" () "optimize only as far as a valid module needs"
            => set(&mut c.options.compiler.optimize, false);
        "-Gis" () "make all float arithmetic precise" => set(&mut c.options.compiler.ieee_strict, true);
        "-ffinite-math-only" () "assume that no float is NaN or infinite"
            => set(&mut c.options.compiler.finite_math_only, true);
        "-fno-finite-math-only" () "do not assume it (the default)"
            => set(&mut c.options.compiler.finite_math_only, false);
        "-denorm" ("MODE") "denormal floats: any (the default), preserve or ftz"
            => set(&mut c.options.compiler.denormals, word(v[0])?);
        "-fspv-target-env=" ("TARGET")
            "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5"
            => set(&mut c.options.compiler.target, choice(TARGETS, v[0])?);
        "--wgpu" () "write WGSL for wgpu, with naga's extensions; overrides the target"
            => set(&mut c.wgsl, Some(compiler_core::Target::Wgpu));
        "--webgpu" () "write the WGSL that a browser takes; overrides the target"
            => set(&mut c.wgsl, Some(compiler_core::Target::WebGpu));
        "-fspv-extension=" ("NAME")
            "allow only the named extensions; KHR stands for all of Khronos's"
            => add(&mut c.options.compiler.extensions, v[0].into());
        "-fspv-entrypoint-name=" ("NAME") "name the entry point in the module"
            => set(&mut c.options.compiler.entry_point_name, Some(v[0].into()));
        "-fspv-use-vulkan-memory-model" () "use the Vulkan memory model"
            => set(&mut c.options.compiler.vulkan_memory_model, true);
        "-fspv-enable-maximal-reconvergence" () "ask for maximal reconvergence"
            => set(&mut c.options.compiler.maximal_reconvergence, true);
        "-fspv-use-unknown-image-format" () "give storage images the format Unknown"
            => set(&mut c.options.compiler.unknown_image_format, Some(true));
        "-fspv-reflect" () "record semantics and HLSL type names"
            => set(&mut c.options.compiler.reflection_decorations, true);
        "-Zi" () "record files, source and lines" => set(&mut c.all_debug_info, true);
        "-fspv-debug=" ("KIND")
            "file, source, line, tool, rich or vulkan; the last two also -with-source"
            => debug_kind(&mut c.options.compiler.debug, v[0]);
    }
    "Layout and stage interface" {
        "-fvk-use-gl-layout" () "lay them out by strict std140 and std430"
            => set(&mut c.options.compiler.layout, LayoutRules::Gl);
        "-fvk-use-dx-layout" () "lay them out as Direct3D does"
            => set(&mut c.options.compiler.layout, LayoutRules::DirectX);
        "-fvk-use-scalar-layout" () "align everything to its scalars"
            => set(&mut c.options.compiler.layout, LayoutRules::Scalar);
        "-fspv-use-legacy-buffer-matrix-order" ()
            "store matrices in byte-address buffers row by row"
            => set(&mut c.options.compiler.legacy_buffer_matrix_order, true);
        "-fvk-stage-io-order=" ("ORDER") "number locations by decl (the default) or alpha"
            => set(&mut c.options.compiler.stage_io.alphabetical, choice(IS_ALPHABETICAL, v[0])?);
        "-fvk-invert-y" () "negate SV_Position.y on output"
            => set(&mut c.options.compiler.stage_io.invert_y, true);
        "-fvk-use-dx-position-w" () "give a pixel shader w instead of 1 / w"
            => set(&mut c.options.compiler.stage_io.dx_position_w, Some(true));
        "-fvk-support-nonzero-base-vertex" () "leave the base vertex out of SV_VertexID"
            => set(&mut c.options.compiler.stage_io.subtract_base_vertex, Some(true));
        "-fvk-support-nonzero-base-instance" () "leave the first instance out of SV_InstanceID"
            => set(&mut c.options.compiler.stage_io.subtract_base_instance, Some(true));
        "-fspv-preserve-interface" () "keep unused inputs and outputs"
            => set(&mut c.options.compiler.stage_io.preserve_unused, true);
    }
    "Bindings" {
        "--registers-apart" () "start b, t, s and u at 0, 100, 200 and 300, as the macro does"
            => number_apart(&mut c.options.compiler);
        "-fvk-b-shift" ("N SPACE") "add N to the b registers of a space, or of all"
            => shift(&mut c.options.compiler, RegisterClass::B, v);
        "-fvk-t-shift" ("N SPACE") "add N to the t registers of a space, or of all"
            => shift(&mut c.options.compiler, RegisterClass::T, v);
        "-fvk-s-shift" ("N SPACE") "add N to the s registers of a space, or of all"
            => shift(&mut c.options.compiler, RegisterClass::S, v);
        "-fvk-u-shift" ("N SPACE") "add N to the u registers of a space, or of all"
            => shift(&mut c.options.compiler, RegisterClass::U, v);
        "-fvk-auto-shift-bindings" () "also shift resources that have no register"
            => set(&mut c.options.compiler.bindings.shift_implicit, true);
        "-fvk-bind-register" "-vkbr" ("REGISTER SPACE BINDING SET")
            "place one register; then every resource needs this"
            => bind_register(&mut c.options.compiler, v);
        "-fvk-bind-globals" ("BINDING SET") "place $Globals"
            => set(&mut c.options.compiler.bindings.globals, Some(slot(v)?));
        "-fvk-bind-resource-heap" ("BINDING SET") "place ResourceDescriptorHeap"
            => set(&mut c.options.compiler.bindings.resource_heap, Some(slot(v)?));
        "-fvk-bind-sampler-heap" ("BINDING SET") "place SamplerDescriptorHeap"
            => set(&mut c.options.compiler.bindings.sampler_heap, Some(slot(v)?));
        "-fvk-bind-counter-heap" ("BINDING SET") "place the counters of buffers from the heap"
            => set(&mut c.options.compiler.bindings.counter_heap, Some(slot(v)?));
        "-fspv-use-descriptor-heap" () "take heaps from the device, by VK_EXT_descriptor_heap"
            => set(&mut c.options.compiler.bindings.heap, Some(HeapLayout::Native));
        "--report-binding" ("BINDING SET") "place the buffer of --checked"
            => set(&mut c.options.compiler.bindings.reports, Some(slot(v)?));
        "-auto-binding-space" ("SET") "the set of resources that name no space"
            => set(&mut c.options.compiler.bindings.default_set, number(v[0])?);
        "-fspv-flatten-resource-arrays" () "give each element of a resource array its own binding"
            => set(&mut c.options.compiler.bindings.flatten_arrays, true);
        "-fspv-preserve-bindings" () "keep unused resources"
            => set(&mut c.options.compiler.bindings.preserve_unused, true);
    }
    "Taken for DXC's sake, without effect" {
        "-spirv" "-fspv-use-emulated-heap" "-Ges" "-Vd" "-nologo" "-Qunused-arguments" ()
            "what hlslc always does";
        "-fspv-reduce-load-size" "-fspv-fix-func-call-arguments" ()
            "what the optimizer always does";
        "-all-resources-bound" "-all_resources_bound" "-res-may-alias" "-res_may_alias" ()
            "DXIL only";
        "-enable_unbounded_descriptor_tables" "-Gfa" "-Gfp" "-Zss" "-Zsb" "-Qembed_debug" ()
            "DXIL only";
        "-Qstrip_debug" "-Qstrip_priv" "-Qstrip_reflect" "-Qstrip_rootsignature" () "DXIL only";
        "-enable-payload-qualifiers" "-disable-payload-qualifiers" () "DXIL only";
        "-pack-optimized" "-pack_optimized" "-pack-prefix-stable" "-pack_prefix_stable" ()
            "DXIL only";
        "-flegacy-resource-reservation" "-no-legacy-cbuf-layout" "-not_use_legacy_cbuf_load" ()
            "DXIL only";
        "-enable-lifetime-markers" "-disable-lifetime-markers" "-force-zero-store-lifetimes" ()
            "DXIL only";
        "-export-shaders-only" "-fnew-inlining-behavior" "-ignore-opt-semdefs" "-Zs" () "DXIL only";
        "-Qkeep_reflect_in_dxil" "-Qstrip_reflect_from_dxil" "-Qsource_in_debug_module" ()
            "DXIL only";
        "-Qpdb_in_private" "-preserve-intermediate-values" "-Cc" "-Ni" "-No" "-Lx" () "DXIL only";
        "-rootsig-define" "-validator-version" "-force-rootsig-ver" "-force_rootsig_ver" ("VALUE")
            "DXIL only";
        "-default-linkage" "-exports" "-ignore-semdef" "-override-semdef" ("VALUE") "DXIL only";
        "-opt-enable" "-opt-disable" "-memdep-block-scan-limit" "-precise-output" ("VALUE")
            "DXIL only";
        "-opt-select" ("NAME VALUE") "DXIL only";
        "-fspv-max-id" ("N") "no module has more ids than every device takes" => number(v[0]).map(drop);
        "-fdiagnostics-show-option" "-fno-diagnostics-show-option" "-fdisable-loc-tracking" ()
            "messages have one form";
        "-fdiagnostics-format=" ("FORMAT") "messages have one form";
        "-disable-exception-handling" "-verbose" () "they concern DXC's own process";
    }
    "Refused" {
        "-Fd" "-Fre" "-Frs" "-Fsh" "-setrootsignature" "-verifyrootsignature" ("FILE") CONTAINER
            => refuse(CONTAINER);
        "-setprivate" "-getprivate" "-import-binding-table" "-binding-table-define" ("VALUE")
            CONTAINER => refuse(CONTAINER);
        "-dumpbin" "-extractrootsignature" "-link" "-recompile" "-skip-serialization" "-metal" ()
            CONTAINER => refuse(CONTAINER);
        "-ast-dump" "-ast-dump-implicit" "-fcgl" "-Odump" "-fspv-print-all" "-ftime-trace" ()
            INSIDES => refuse(INSIDES);
        "-print-before-all" "-print-after-all" "-help-hidden" () INSIDES => refuse(INSIDES);
        "-print-before" "-print-after" "-external" "-external-fn" "-ftime-trace=" ("VALUE")
            INSIDES => refuse(INSIDES);
        "-Gec" "-ignore-line-directives" "-Po" "-verify" () OLD => refuse(OLD);
    }
};

pub(crate) fn all() -> impl Iterator<Item = &'static Flag> {
    SECTIONS.iter().flat_map(|section| section.1)
}

pub(crate) fn help() -> String {
    const COLUMN: usize = 26;
    let mut text = String::from(
        "Compiles HLSL to SPIR-V.\n\n\
         Usage: hlslc -T ps_6_0 -E main [FLAGS] -Fo out.spv in.hlsl\n\n\
         Without -T and -E the entry point is discovered. A flag may start with / instead of -.\n\
         @FILE reads more arguments from a file. An output named - is printed.\n",
    );
    for (title, flags) in SECTIONS {
        text += &format!("\n{title}:\n");
        for flag in *flags {
            let mut usage = flag.usage();
            if usage.len() >= COLUMN {
                text += &format!("  {usage}\n");
                usage.clear();
            }
            text += &format!("  {usage:COLUMN$}{}\n", flag.help);
        }
    }
    text + &crate::named::help()
}
