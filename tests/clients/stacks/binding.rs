//! Makes a mistake from Rust. With `--cfg binding`, this is a crate that stands in for `cl3`.

#[cfg(binding)]
pub mod device {
    use std::ptr::null_mut;

    #[link(name = "OpenCL")]
    unsafe extern "C" {
        fn clGetPlatformIDs(room: u32, platforms: *mut usize, count: *mut u32) -> i32;
        fn clGetPlatformInfo(platform: usize, name: u32, size: usize, value: *mut u8, needed: *mut usize) -> i32;
    }

    pub fn name_into(buffer: &mut [u8]) -> i32 {
        const CL_PLATFORM_NAME: u32 = 0x902;
        let mut platform = 0;
        // SAFETY: each size is that of its buffer.
        unsafe {
            clGetPlatformIDs(1, &mut platform, null_mut());
            clGetPlatformInfo(platform, CL_PLATFORM_NAME, buffer.len(), buffer.as_mut_ptr(), null_mut())
        }
    }
}

#[cfg(not(binding))]
fn main() {
    assert_ne!(cl3::device::name_into(&mut [0]), 0); /* in main */
}
