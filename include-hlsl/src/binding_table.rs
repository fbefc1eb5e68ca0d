//! Shader binding tables.
//!
//! Invariant: each region starts at the device's base alignment, and its stride fits its longest record.

use alloc::vec::Vec;

/// What a device demands of a shader binding table, from its properties for ray-tracing pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupSizes {
    /// `shaderGroupHandleSize`
    pub handle: u32,
    /// `shaderGroupHandleAlignment`
    pub handle_alignment: u32,
    /// `shaderGroupBaseAlignment`
    pub base_alignment: u32,
    /// `maxShaderGroupStride`
    pub max_stride: u32,
}

/// A `VkStridedDeviceAddressRegionKHR`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// That of its first record, or 0 if it has none.
    pub address: u64,
    /// From one record to the next.
    pub stride: u64,
    /// In bytes.
    pub size: u64,
}

/// The bytes of a shader binding table, and where its records are in them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BindingTable {
    bytes: Vec<u8>,
    /// Their addresses are offsets.
    regions: [Region; 4],
    alignment: u64,
}

impl BindingTable {
    /// Each record is the number of a group and its data. `None` if one is too long for the device.
    #[doc(hidden)]
    #[must_use]
    pub fn new(tables: [&[(usize, &[u8])]; 4], handles: &[u8], sizes: GroupSizes) -> Option<Self> {
        let (mut bytes, mut regions, handle) =
            (Vec::new(), [Region::default(); 4], sizes.handle as usize);
        for (records, region) in tables.into_iter().zip(&mut regions) {
            let Some(longest) = records.iter().map(|(_, data)| data.len()).max() else { continue };
            let stride = (handle + longest).next_multiple_of(sizes.handle_alignment as usize);
            let start = bytes.len().next_multiple_of(sizes.base_alignment as usize);
            if stride > sizes.max_stride as usize {
                return None;
            }
            bytes.resize(start + stride * records.len(), 0);
            for (&(group, data), record) in records.iter().zip(bytes[start..].chunks_mut(stride)) {
                record[..handle].copy_from_slice(&handles[group * handle..][..handle]);
                record[handle..][..data.len()].copy_from_slice(data);
            }
            *region = Region {
                address: start as u64,
                stride: stride as u64,
                size: (stride * records.len()) as u64,
            };
        }
        Some(Self { bytes, regions, alignment: sizes.base_alignment.into() })
    }

    /// What to copy into a buffer with the usage `SHADER_BINDING_TABLE`.
    #[must_use]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What the address of that copy must be a multiple of.
    #[must_use]
    pub fn alignment(&self) -> u64 {
        self.alignment
    }

    /// The regions for ray generation, misses, hits and callable shaders, in a copy at `address`.
    ///
    /// # Panics
    ///
    /// If `address` is no multiple of [`Self::alignment`].
    #[must_use]
    pub fn regions(&self, address: u64) -> [Region; 4] {
        assert!(
            address.is_multiple_of(self.alignment),
            "a binding table must be aligned to {} bytes",
            self.alignment
        );
        self.regions.map(|it| {
            if it.size == 0 { it } else { Region { address: address + it.address, ..it } }
        })
    }
}

#[test]
fn records_follow_their_handles_at_the_devices_alignments() {
    let sizes = GroupSizes { handle: 2, handle_alignment: 4, base_alignment: 8, max_stride: 8 };
    let handles = [10, 11, 20, 21, 30, 31];
    let table =
        BindingTable::new([&[(0, &[])], &[], &[(2, &[]), (1, &[7, 8, 9])], &[]], &handles, sizes)
            .unwrap();
    let records: [[u8; 8]; 3] =
        [[10, 11, 0, 0, 0, 0, 0, 0], [30, 31, 0, 0, 0, 0, 0, 0], [20, 21, 7, 8, 9, 0, 0, 0]];
    assert_eq!(table.bytes(), records.as_flattened());
    let regions = table.regions(64).map(|it| [it.address, it.stride, it.size]);
    assert_eq!(regions, [[64, 4, 4], [0; 3], [72, 8, 16], [0; 3]]);
    assert_eq!(BindingTable::new([&[(0, &[0; 7])], &[], &[], &[]], &handles, sizes), None);
}
