// lib.rs
use std::is_x86_feature_detected as has;

mod kernel {
    include!(concat!(env!("OUT_DIR"), "/avx2.rs"));
    include!(concat!(env!("OUT_DIR"), "/plain.rs"));
}

pub fn count(pixels: &[u8]) -> u64 {
    let is_v3 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
    let chosen = if is_v3 { kernel::avx2_count_bright } else { kernel::plain_count_bright };
    // The safety check has proved that the kernel reads only these bytes.
    unsafe { chosen(pixels.as_ptr(), pixels.len() as u64) }
}

/// The same for C, which must pass that many bytes.
#[no_mangle]
unsafe extern "C" fn count_bright(pixels: *const u8, length: u64) -> u64 {
    count(std::slice::from_raw_parts(pixels, length as usize))
}
