//! Render passes that clear their images and keep what is drawn.

use crate::{Gpu, Image, Result};
use ash::vk;

/// A render pass with its images.
pub struct Pass {
    handle: vk::RenderPass,
    frame: vk::Framebuffer,
    area: vk::Rect2D,
    clears: Vec<vk::ClearValue>,
}

impl Gpu {
    /// A pass that draws to `colors` and `depths`, which have one size.
    pub fn pass(&self, colors: &[&Image], depths: &Image) -> Result<Pass> {
        let (images, layout) = ([colors, &[depths]].concat(), vk::ImageLayout::GENERAL);
        let describe = |image: &&Image| {
            let attachment =
                vk::AttachmentDescription::default().format(image.format).final_layout(layout);
            attachment
                .samples(vk::SampleCountFlags::TYPE_1)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
        };
        let attachments: Vec<_> = images.iter().map(describe).collect();
        let references = (0..images.len() as u32)
            .map(|attachment| vk::AttachmentReference { attachment, layout });
        let references: Vec<_> = references.collect();
        let subpass =
            vk::SubpassDescription::default().color_attachments(&references[..colors.len()]);
        let subpasses = [subpass.depth_stencil_attachment(&references[colors.len()])];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let handle = unsafe { self.device.create_render_pass(&info, None) }?;
        self.defer(move |device| unsafe { device.destroy_render_pass(handle, None) });

        let views: Vec<_> = images.iter().map(|image| image.view).collect();
        let vk::Extent3D { width, height, .. } = depths.extent;
        let info = vk::FramebufferCreateInfo::default().render_pass(handle).attachments(&views);
        let frame = unsafe {
            self.device.create_framebuffer(&info.width(width).height(height).layers(1), None)
        }?;
        self.defer(move |device| unsafe { device.destroy_framebuffer(frame, None) });

        let mut clears =
            vec![
                vk::ClearValue { color: vk::ClearColorValue { float32: [0.45, 0.65, 0.9, 1.0] } };
                colors.len()
            ];
        clears.push(vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 },
        });
        Ok(Pass { handle, frame, area: vk::Extent2D { width, height }.into(), clears })
    }
}

impl Pass {
    /// What a pipeline must know to draw in it.
    pub fn pipeline_info(&self) -> vk::GraphicsPipelineCreateInfo<'static> {
        vk::GraphicsPipelineCreateInfo::default().render_pass(self.handle)
    }

    /// Records it, with a viewport in which y points up, and with the commands of `draw`.
    pub fn record(&self, gpu: &Gpu, commands: vk::CommandBuffer, draw: impl FnOnce()) {
        let (device, [width, height]) =
            (&gpu.device, [self.area.extent.width as f32, self.area.extent.height as f32]);
        let begin =
            vk::RenderPassBeginInfo::default().render_pass(self.handle).framebuffer(self.frame);
        let viewport =
            vk::Viewport::default().y(height).width(width).height(-height).max_depth(1.0);
        unsafe {
            let begin = begin.render_area(self.area).clear_values(&self.clears);
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[self.area]);
            draw();
            device.cmd_end_render_pass(commands);
        }
    }
}
