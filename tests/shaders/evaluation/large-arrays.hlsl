// An array that is zeroed or copied whole stays one value.
#include "put.hlsli"

//! lacks: OpCompositeConstruct
struct Table { int entries[500]; };
struct Holder { Table table; int extra; };
static Table untouched;

int look_up(Table table, int at) { return table.entries[at]; }

[numthreads(1, 1, 1)]
void main() {
    Holder holder = (Holder)0;
    holder.table.entries[n(400)] = 3;
    Table copy = holder.table;
    holder.table.entries[n(400)] = 4;
    put(look_up(copy, n(400)));
    put(look_up(holder.table, n(400)));
    put(look_up(copy, n(7)) + untouched.entries[n(499)]);
    //! expect output: 3 4 0
}
