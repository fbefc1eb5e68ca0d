// A copy of a `RayQuery` is another name for it.
//! set world: -1 -1 2 | 3 -1 2 | -1 3 2
//! expect output: 2 2 9
RaytracingAccelerationStructure world;
RWStructuredBuffer<float> output;

typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;
struct Search { Query query; float extra; };

Query start() {
    Query query;
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 10 };
    query.TraceRayInline(world, 0, 255, ray);
    return query;
}

void finish(Query query) { while (query.Proceed()) {} }

[numthreads(1, 1, 1)]
void main() {
    Query first = start(), second;
    second = first;
    finish(second);
    output[0] = first.CommittedRayT();
    output[1] = second.CommittedRayT();
    Search search = (Search)7;
    search.query = start();
    finish(search.query);
    output[2] = search.query.CommittedRayT() + search.extra;
}
