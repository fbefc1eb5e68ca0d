//! Many shaders over one large header: a process for each, and all in one batch.
//!
//! Invariant: both ways compile the same files with the same flags.

use crate::Result;
use crate::measure::Job;
use std::path::Path;

const SHADERS: usize = 100;
/// Of 15 lines each.
const FUNCTIONS: usize = 400;

fn function(number: usize) -> String {
    format!(
        "struct Ray{number} {{
    float3 way;
    float weight;
}};
float4 bend{number}(float4 start, uint steps) {{
    Ray{number} ray;
    ray.way = normalize(start.xyz + {number}.5);
    ray.weight = dot(ray.way, start.yzw);
    for (uint step = 0; step < steps; step++) {{
        ray.way = lerp(ray.way, cross(ray.way, start.zxy), saturate(ray.weight * step));
    }}
    if (ray.weight > 0.5) return float4(ray.way, sqrt(ray.weight));
    return float4(ray.way * ray.weight, 1);
}}

"
    )
}

fn shader(number: usize) -> String {
    format!(
        "#include \"large.hlsli\"
[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {{
    rays[id] = bend{number}(rays[id], id) + bend{}(rays[id], 4);
}}
",
        3 * number
    )
}

pub(crate) fn report(scratch: &Path, ours: &Path, peers: &[&Path]) -> Result<()> {
    let header: String = (0..FUNCTIONS).map(function).collect();
    std::fs::write(scratch.join("large.hlsli"), header + "RWStructuredBuffer<float4> rays;")?;
    let mut jobs = Vec::new();
    for number in 0..SHADERS {
        let (folder, file) =
            (scratch.join(number.to_string()), scratch.join(format!("small{number}.hlsl")));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(&file, shader(number))?;
        jobs.push(Job::new(String::new(), &file, "cs", &folder));
    }
    let together = Job::batch(&jobs, scratch)?.measure(&[ours])?[0];
    println!("\n{SHADERS} shaders over one header");
    println!("{:8.0} ms {:4.0} MiB  in one batch", together.milliseconds, together.mebibytes);
    for compiler in [&[ours], peers].concat() {
        let times = jobs.iter().map(|job| Ok(job.run(compiler)?.milliseconds));
        let apart = times.sum::<Result<f64>>()?;
        println!("{apart:8.0} ms {:7.1}x  {}", apart / together.milliseconds, compiler.display());
    }
    Ok(())
}
