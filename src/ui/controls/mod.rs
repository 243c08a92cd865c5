//! Connects the browser's events to [`Gestures`], and its commands to the view on screen.

mod events;

use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::*;

use super::session::SessionHandle;
use super::widgets::{focus_first, focus_view};
use crate::browser::tab;
use crate::interact::{
    Choice, Command, CommandTarget, Focus, Gestures, Input, Response, Showing, View,
};

type Obey = Rc<dyn Fn(Command) -> bool>;

#[derive(Clone, Copy)]
pub struct Controls {
    session: SessionHandle,
    pub gestures: RwSignal<Gestures>,
    /// What Enter would name, if the Label box holds anything.
    pub typed: Memo<Option<Choice>>,
    attached: RwSignal<Option<Attached>, LocalStorage>,
    /// Gets the commands that mean the same in every view.
    shell: StoredValue<Obey, LocalStorage>,
    alarm: StoredValue<Option<TimeoutHandle>>,
}

/// The view that gets the commands.
#[derive(Clone)]
struct Attached {
    view: View,
    showing: Signal<Option<Showing>>,
    obey: Obey,
}

impl Controls {
    /// Listens for as long as the surrounding view lives.
    pub fn new(session: SessionHandle, shell: impl Fn(Command) -> bool + 'static) -> Self {
        let gestures = RwSignal::<Gestures>::default();
        let controls = Self {
            session,
            gestures,
            typed: Memo::new(move |_| gestures.read().choice(&session.labels.read())),
            attached: RwSignal::new_local(None),
            shell: StoredValue::new_local(Rc::new(shell)),
            alarm: StoredValue::new(None),
        };
        events::listen(move |input, time_ms| controls.send_at(input, time_ms));
        Effect::new(move || {
            if let Some(attached) = &*controls.attached.read() {
                attached.showing.try_get();
            }
            untrack(|| controls.send(Input::Tick));
        });
        on_cleanup(move || {
            _ = controls.alarm.try_get_value().flatten().inspect(TimeoutHandle::clear)
        });
        controls
    }

    pub fn current() -> Self {
        expect_context()
    }

    /// Sends the commands to `obey` while the calling view lives. It tells whether it used one.
    pub fn attach(
        self,
        view: View,
        showing: Signal<Option<Showing>>,
        obey: impl Fn(Command) -> bool + 'static,
    ) {
        self.attached.set(Some(Attached { view, showing, obey: Rc::new(obey) }));
        on_cleanup(move || {
            _ = self.attached.try_update(|attached| attached.take_if(|it| it.showing == showing))
        });
    }

    /// Whether one key or click would answer what is on screen.
    pub fn is_ready_for(self, showing: Option<Showing>) -> bool {
        showing.is_some_and(|showing| self.gestures.read().is_ready_for(showing))
    }

    /// What a button does that stands for the command.
    pub fn press(self, command: Command) {
        self.send(Input::Button(command));
    }

    pub fn send(self, input: Input) {
        self.send_at(input, tab::uptime_ms());
    }

    fn send_at(mut self, input: Input, time_ms: f64) -> Response {
        let (mut gestures, labels) =
            (self.gestures.get_untracked(), self.session.labels.get_untracked());
        let response = gestures.handle(input, time_ms, &labels, &mut self);
        let wait =
            |wake_ms: f64| Duration::from_millis((wake_ms - tab::uptime_ms()).max(0.0) as u64 + 1);
        let alarm = gestures.wakes_at_ms().and_then(|wake_ms| {
            set_timeout_with_handle(move || self.send(Input::Tick), wait(wake_ms)).ok()
        });
        std::mem::replace(&mut *self.alarm.write_value(), alarm).inspect(TimeoutHandle::clear);
        if *self.gestures.read_untracked() != gestures {
            self.gestures.set(gestures);
        }
        match response.focus {
            Some(Focus::LabelBox) => _ = focus_first("#label-box"),
            Some(_) => _ = focus_view(),
            None => {}
        }
        if response.follows_key {
            let text = "A digit gave its label just now. To begin a name with one slowly, click the box first.";
            self.session
                .toasts
                .offer(text, "Take that back".to_owned(), move || self.press(Command::Undo));
        }
        if response.was_too_soon {
            self.session
                .toasts
                .tell("That came before this page could be seen, so it is not answered.");
        }
        response
    }
}

impl CommandTarget for Controls {
    fn view(&self) -> View {
        self.attached.read_untracked().as_ref().map_or(View::Export, |attached| attached.view)
    }

    fn showing(&self) -> Option<Showing> {
        self.attached.read_untracked().as_ref()?.showing.try_get_untracked()?
    }

    fn obey(&mut self, command: Command) -> bool {
        let obey = match command {
            Command::Undo | Command::Redo | Command::Help => Some(self.shell.get_value()),
            _ => self.attached.read_untracked().as_ref().map(|attached| attached.obey.clone()),
        };
        obey.is_some_and(|obey| untrack(|| obey(command)))
    }
}
