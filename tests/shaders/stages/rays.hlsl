//! wgpu: refused
struct Payload { float value; };

//! case signatures
[shader("miss")] float returns(inout Payload payload) { return 0; } //~ error: must return `void`
[shader("closesthit")] void lacks(inout Payload payload) {} //~ error: payload and the hit attributes
[shader("callable")] void reads(Payload payload) {} //~ error: one `inout` parameter
[shader("miss")] void scalar(inout float payload) {} //~ error: must be structs
//! flags: -T lib_6_3

//! case shader_record
//! contains: OpVariable * ShaderRecordBufferKHR
//! contains: OpVariable * IncomingRayPayloadKHR
[[vk::shader_record_ext]] ConstantBuffer<Payload> record;
[shader("miss")] void miss(inout Payload payload) { payload.value = record.value; }
