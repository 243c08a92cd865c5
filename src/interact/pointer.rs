//! Which clicks count, and whether a mouse left the focus where it is.

/// A click of the mouse, as far as it matters for telling one that was meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Click {
    /// Whether the system takes it for the second click of a double one, or a later one.
    pub is_repeat: bool,
    /// Whether it lands on the same control as the click before it.
    pub is_on_same_control: bool,
    /// Whether that control does its job once. A tile, Undo and Zoom in may be clicked in a run.
    pub acts_once: bool,
}

/// What the mouse has just done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pointer {
    is_down: bool,
    has_opened_menu: bool,
    left_the_focus: bool,
}

impl Pointer {
    /// A button has gone down.
    pub fn press(&mut self) {
        *self = Self { is_down: true, has_opened_menu: false, left_the_focus: true };
    }

    /// The button is up.
    pub fn release(&mut self) {
        self.is_down = false;
    }

    /// A context menu was asked for.
    pub fn open_menu(&mut self) {
        // No release follows where the system's menu opens.
        (self.is_down, self.has_opened_menu) = (false, true);
    }

    /// The focus has moved, by whatever means.
    pub fn note_focus(&mut self) {
        self.left_the_focus = self.is_down;
    }

    /// A button that a mouse left the focus on does not take Enter, where one that was tabbed to does.
    pub fn left_the_focus(self) -> bool {
        self.left_the_focus
    }

    /// A double click is one gesture, whatever its first half has put under the pointer. So is a
    /// Ctrl-click in Safari, which opens the menu and clicks as well.
    pub fn admits(&mut self, click: Click) -> bool {
        let is_second_half = click.is_repeat && (click.acts_once || !click.is_on_same_control);
        !std::mem::take(&mut self.has_opened_menu) && !is_second_half
    }
}
