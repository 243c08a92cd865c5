use leptos::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Check,
    Close,
    Download,
    Enlarge,
    Folder,
    Help,
    Left,
    Lock,
    Minus,
    Pencil,
    Plus,
    Redo,
    Right,
    Settings,
    Similar,
    Tag,
    Trash,
    Undo,
    Warning,
}

impl Icon {
    /// Strokes on a grid of 20.
    fn path(self) -> &'static str {
        match self {
            Self::Check => "M4 10.5l4 4 8-9",
            Self::Close => "M5 5l10 10M15 5L5 15",
            Self::Download => "M10 3v10M6 9.5l4 4 4-4M4 17h12",
            Self::Enlarge => "M12 3.5h4.5V8M8 16.5H3.5V12M16.5 3.5l-5 5M3.5 16.5l5-5",
            Self::Folder => {
                "M2.5 5.5a1 1 0 011-1h4l2 2h7a1 1 0 011 1v7.5a1 1 0 01-1 1h-13a1 1 0 01-1-1z"
            }
            Self::Help => {
                "M10 2.5a7.5 7.5 0 100 15 7.5 7.5 0 000-15M8 8a2 2 0 113 1.7c-.7.4-1 .8-1 1.5M10 14v.01"
            }
            Self::Left => "M12.5 4l-6 6 6 6",
            Self::Lock => "M4.5 9h11v8h-11zM7 9V6a3 3 0 016 0v3",
            Self::Minus => "M4 10h12",
            Self::Pencil => "M3.5 16.5l1-4 9-9 3 3-9 9zM11.5 5.5l3 3",
            Self::Plus => "M4 10h12M10 4v12",
            Self::Redo => "M13 4l4 4-4 4M17 8H7.5a4 4 0 000 8H10",
            Self::Right => "M7.5 4l6 6-6 6",
            Self::Settings => {
                "M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 100 4 2 2 0 000-4M8 12a2 2 0 100 4 2 2 0 000-4"
            }
            Self::Similar => "M7 7h10v10H7zM13 4V3H3v10h1",
            Self::Tag => "M3 3h6.5l7.5 7.5-6.5 6.5L3 9.5zM6.5 6.5v.01",
            Self::Trash => "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5L6 17h8l1-11.5",
            Self::Undo => "M7 4L3 8l4 4M3 8h9.5a4 4 0 010 8H10",
            Self::Warning => "M10 3l8 14H2zM10 8.5V12M10 14.5v.01",
        }
    }

    pub fn view(self) -> impl IntoView {
        view! {
            <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
                <path d=self.path() />
            </svg>
        }
    }
}

#[component]
pub fn IconButton(
    icon: Icon,
    #[prop(into)] name: Signal<String>,
    /// Whether each click of a quick run counts, as for Undo.
    #[prop(optional)]
    repeats: bool,
) -> impl IntoView {
    view! {
        <button type="button" class="quiet square" aria-label=name title=name data-repeats=repeats>
            {icon.view()}
        </button>
    }
}
