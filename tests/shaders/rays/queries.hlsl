RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> output;

RayDesc towards_z(float x) {
    RayDesc ray = { float3(x, 0.25, -2), 0.5, float3(0, 0, 1), 100 };
    return ray;
}

//! case opaque_triangle
//! set scene: 0 0 1  1 0 1  0 1 1
//! expect output: ~0.001 1 3 0.5 0.25 0.5 1 | 0
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, towards_z(i == 0 ? 0.5 : 5));
    query.Proceed();
    output[6 * i] = query.CommittedStatus();
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) {
        output[1] = query.CommittedRayT();
        output[2] = query.CommittedTriangleBarycentrics().x;
        output[3] = query.CommittedTriangleBarycentrics().y;
        output[4] = query.RayTMin();
        output[5] = query.CommittedObjectToWorld3x4()[2][2] + query.CommittedWorldToObject4x3()[3][2];
    }
}

//! case candidates_through_a_function
//! scene scene: transparent
//! set scene: 0 0 1  1 0 1  0 1 1 | 0 0 2  1 0 2  0 1 2
//! expect output: ~0.001 1 4
void accept_second(RayQuery<RAY_FLAG_NONE> query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE && query.CandidatePrimitiveIndex() == 1)
            query.CommitNonOpaqueTriangleHit();
    }
}
[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 0xff, towards_z(0.25));
    accept_second(query);
    output[0] = query.CommittedPrimitiveIndex();
    output[1] = query.CommittedRayT();
}

//! case procedural
//! wgpu: refused
//! scene scene: boxes transparent
//! set scene: 0 0 0  1 1 1
//! expect output: 1 2 2.5
[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 0xff, towards_z(0.25));
    while (query.Proceed()) {
        output[0] = query.CandidateProceduralPrimitiveNonOpaque();
        query.CommitProceduralPrimitiveHit(2.5);
    }
    output[1] = query.CommittedStatus();
    output[2] = query.CommittedRayT();
}

//! case misspelt_method
//! wgpu: refused
//! message: CommittedRayT
[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_NONE> query;
    output[0] = query.CommitedRayT(); //~ error: no method `CommitedRayT`
}
