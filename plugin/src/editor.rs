//! The editor as the host sees it. It wraps nice-plug's, which neither opens at a stored size nor says when it closes.

use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{Editor, EditorHandle, HostMethods, ParentWindowHandle, ResizeHint, SpawnedEditor};
use nice_plug_egui::baseview;
use nice_plug_egui::{EguiEditorHandle, EguiEditorState, EguiNiceSettings, RepaintNotifier, create_egui_editor};
use voicemap::live::{Inlet, Outlet, SMALLEST_WINDOW, catch_panic, lock};

use crate::screen::{Backstage, Repaint, Screen};
use crate::state::State;
use crate::window::{GuardedWindow, Lifeline};

const RESIZE_HINT: ResizeHint =
    ResizeHint::RESIZABLE.with_min_logical_size(LogicalSize::new(SMALLEST_WINDOW[0] as f32, SMALLEST_WINDOW[1] as f32));

/// nice-plug's notifier asks for a repaint as soon as it is polled, which may be too early. See [`Repaint`].
const NOTIFIER_POLL: Duration = Duration::from_secs(24 * 3_600);

pub struct VoicemapEditor {
    state: Arc<State>,
    inlet: Inlet,
    outlet: Outlet,
    repaint: Repaint,
    /// Made at the first opening, so that an instance that is never looked at costs nothing.
    backstage: Mutex<Option<Arc<Mutex<Backstage>>>>,
    window: Mutex<Option<Arc<EguiEditorState>>>,
}

impl VoicemapEditor {
    pub fn new(state: Arc<State>, inlet: Inlet, outlet: Outlet) -> Self {
        Self {
            state,
            inlet,
            outlet,
            repaint: Repaint::default(),
            backstage: Mutex::default(),
            window: Mutex::default(),
        }
    }

    fn stored_window(&self) -> Arc<EguiEditorState> {
        let [width, height] = self.state.preferences().unwrap_or_default().opening_size();
        EguiEditorState::from_size(LogicalSize::new(width, height), 1.0)
    }

    fn backstage(&self) -> Result<Arc<Mutex<Backstage>>, String> {
        Ok(match &mut *lock(&self.backstage) {
            Some(backstage) => backstage.clone(),
            none => {
                let backstage =
                    Backstage::new(self.state.clone(), self.inlet.clone(), self.outlet.clone(), self.repaint.clone())?;
                none.insert(Arc::new(Mutex::new(backstage))).clone()
            }
        })
    }
}

impl Editor for VoicemapEditor {
    type Handle = OpenEditor;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale_factor: Option<f64>,
        context: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<OpenEditor>, Box<dyn Error>> {
        catch_panic(|| {
            let (backstage, window) = (self.backstage()?, self.stored_window());
            *lock(&self.window) = Some(window.clone());
            let settings = EguiNiceSettings::new()
                .with_tile("voicemap")
                .with_resize_hint(RESIZE_HINT)
                .with_repaint_poll_interval(NOTIFIER_POLL);
            let (lifeline, thread_ended) = Lifeline::new();
            let screen = Screen::new(backstage.clone(), self.repaint.clone(), lifeline);
            let editor = create_egui_editor(window, RepaintNotifier::new(), settings, screen)
                .ok_or("the editor could not be made")?;
            let SpawnedEditor { handle, window } =
                editor.spawn(parent, wait_for_parent, fallback_scale_factor, context, host)?;
            let window = GuardedWindow::new(window, thread_ended)?;
            let handle = OpenEditor { inner: handle, backstage, repaint: self.repaint.clone() };
            handle.set_listening(true);
            Ok(SpawnedEditor { handle, window })
        })?
    }

    fn size(&self) -> NativeSize<u32> {
        let window =
            lock(&self.window).clone().filter(|window| window.is_open()).unwrap_or_else(|| self.stored_window());
        NativeSize::from_logical_or_physical(window.logical_size().cast(), window.physical_size())
    }

    fn resize_hint(&self) -> ResizeHint {
        RESIZE_HINT
    }
}

/// The analysis runs for as long as one of these exists and is not hidden.
pub struct OpenEditor {
    inner: EguiEditorHandle,
    repaint: Repaint,
    backstage: Arc<Mutex<Backstage>>,
}

impl OpenEditor {
    fn set_listening(&self, listening: bool) {
        catch_panic(|| lock(&self.backstage).session.set_listening(listening)).ok();
    }
}

impl Drop for OpenEditor {
    fn drop(&mut self) {
        self.set_listening(false);
    }
}

impl EditorHandle for OpenEditor {
    type Window = GuardedWindow;
    type Error = baseview::Error;

    fn show(&self, window: &GuardedWindow) -> Result<(), Self::Error> {
        self.set_listening(true);
        self.inner.show(window.get())
    }

    fn hide(&self, window: &GuardedWindow) -> Result<(), Self::Error> {
        self.set_listening(false);
        self.inner.hide(window.get())
    }

    fn run_until_closed(window: GuardedWindow) -> Result<(), Self::Error> {
        window.run_until_closed()
    }

    fn set_parent(&self, parent: ParentWindowHandle, window: &GuardedWindow) -> Result<(), Self::Error> {
        self.inner.set_parent(parent, window.get())
    }

    fn set_size(&self, size: NativeSize<u32>, window: &GuardedWindow) -> Result<(), Self::Error> {
        self.inner.set_size(size, window.get())
    }

    fn adjust_size(&self, size: NativeSize<u32>, window: &GuardedWindow) -> Option<NativeSize<u32>> {
        self.inner.adjust_size(size, window.get())
    }

    fn set_fallback_scale_factor(&self, scale_factor: f64, window: &GuardedWindow) -> Result<(), Self::Error> {
        self.inner.set_fallback_scale_factor(scale_factor, window.get())
    }

    fn host_main_thread_callback(&self, window: &GuardedWindow) {
        self.inner.host_main_thread_callback(window.get());
    }

    fn state_changed(&self) {
        self.repaint.request();
    }

    fn param_value_changed(&self, _: &str, _: f32) {}

    fn param_modulation_changed(&self, _: &str, _: f32) {}
}
