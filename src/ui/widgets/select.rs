use leptos::prelude::*;

/// A native menu over values of any type.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    #[prop(into)] name: String,
    #[prop(into)] options: Signal<Vec<(T, String)>>,
    #[prop(into)] value: Signal<T>,
    on_change: impl Fn(T) + 'static,
) -> impl IntoView {
    let options = Memo::new(move |_| options.get());
    let chosen =
        Memo::new(move |_| options.read().iter().position(|(option, _)| *option == *value.read()));
    let names =
        Signal::derive(move || options.read().iter().map(|(_, name)| name.clone()).collect());
    let choose = move |index: usize| {
        let option = options.read_untracked().get(index).map(|(option, _)| option.clone());
        option.map(&on_change);
    };
    menu(name, names, chosen, Box::new(choose))
}

/// Apart from [`Select`], so that it is compiled once and not for every type.
fn menu(
    name: String,
    names: Signal<Vec<String>>,
    chosen: Memo<Option<usize>>,
    choose: Box<dyn Fn(usize)>,
) -> AnyView {
    let option = move |(index, name): (usize, String)| {
        view! {
            <option value=index prop:selected=move || chosen.get() == Some(index)>
                {name}
            </option>
        }
    };
    view! {
        <select
            aria-label=name
            on:change=move |event| drop(event_target_value(&event).parse().map(&choose))
        >
            {move || names.get().into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}
