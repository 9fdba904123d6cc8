//! The properties of context creation.

use super::Level;
use super::version::V1_2;

pub const PLATFORM: usize = 0x1084;
pub const INTEROP_USER_SYNC: usize = 0x1085;
pub const GL_CONTEXT: usize = 0x2008;
pub const CGL_SHAREGROUP: usize = 0x200C;
/// EGL, GLX, WGL and CGL: a context may name only one.
pub const WINDOW_SYSTEMS: [usize; 4] = [0x2009, 0x200A, 0x200B, CGL_SHAREGROUP];

pub struct Property {
    pub value: usize,
    pub name: &'static str,
    /// Any one of these provides it; none for a core property.
    pub extensions: &'static [&'static str],
}

const fn property(value: usize, name: &'static str, extensions: &'static [&'static str]) -> Property {
    Property { value, name, extensions }
}

const GL: &[&str] = &["cl_khr_gl_sharing"];
const DX9: &[&str] = &["cl_khr_dx9_media_sharing"];
const DX9_INTEL: &[&str] = &["cl_intel_dx9_media_sharing"];

#[rustfmt::skip]
const PROPERTIES: &[Property] = &[
    property(PLATFORM, "CL_CONTEXT_PLATFORM", &[]),
    property(INTEROP_USER_SYNC, "CL_CONTEXT_INTEROP_USER_SYNC", &[]),
    property(GL_CONTEXT, "CL_GL_CONTEXT_KHR", GL),
    property(0x2009, "CL_EGL_DISPLAY_KHR", GL),
    property(0x200A, "CL_GLX_DISPLAY_KHR", GL),
    property(0x200B, "CL_WGL_HDC_KHR", GL),
    property(CGL_SHAREGROUP, "CL_CGL_SHAREGROUP_KHR", GL),
    property(0x2025, "CL_CONTEXT_ADAPTER_D3D9_KHR", DX9),
    property(0x2026, "CL_CONTEXT_ADAPTER_D3D9EX_KHR", DX9),
    property(0x2027, "CL_CONTEXT_ADAPTER_DXVA_KHR", DX9),
    property(0x2030, "CL_CONTEXT_MEMORY_INITIALIZE_KHR", &["cl_khr_initialize_memory"]),
    property(0x2032, "CL_CONTEXT_TERMINATE_KHR", &["cl_khr_terminate_context"]),
    property(0x4014, "CL_CONTEXT_D3D10_DEVICE_KHR", &["cl_khr_d3d10_sharing", "cl_nv_d3d10_sharing"]),
    property(0x401D, "CL_CONTEXT_D3D11_DEVICE_KHR", &["cl_khr_d3d11_sharing", "cl_nv_d3d11_sharing"]),
    property(0x4026, "CL_CONTEXT_D3D9_DEVICE_INTEL", &["cl_intel_dx9_media_sharing", "cl_nv_d3d9_sharing"]),
    property(0x403F, "CL_CONTEXT_OFFLINE_DEVICES_AMD", &["cl_amd_offline_devices"]),
    property(0x4072, "CL_CONTEXT_D3D9EX_DEVICE_INTEL", DX9_INTEL),
    property(0x4073, "CL_CONTEXT_DXVA_DEVICE_INTEL", DX9_INTEL),
    property(0x4097, "CL_CONTEXT_VA_API_DISPLAY_INTEL", &["cl_intel_va_api_media_sharing"]),
    property(0x40B0, "CL_PRINTF_CALLBACK_ARM", &["cl_arm_printf"]),
    property(0x40B1, "CL_PRINTF_BUFFERSIZE_ARM", &["cl_arm_printf"]),
    property(0x40C2, "CL_CONTEXT_PERF_HINT_QCOM", &["cl_qcom_perf_hint"]),
    property(0x40D9, "CL_CONTEXT_SAFETY_PROPERTIES_IMG", &["cl_img_safety_mechanisms"]),
    property(0x4106, "CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL", &["cl_intel_driver_diagnostics"]),
];

impl Property {
    pub fn find(value: usize) -> Option<&'static Self> {
        PROPERTIES.iter().find(|property| property.value == value)
    }

    pub fn name_of(value: usize) -> String {
        Self::find(value).map_or_else(|| format!("0x{value:x}"), |property| property.name.into())
    }

    pub fn exists_at(&self, level: &Level) -> bool {
        match self.extensions {
            [] => self.value != INTEROP_USER_SYNC || !level.below(V1_2),
            extensions => extensions.iter().any(|extension| level.lists(extension)),
        }
    }
}
