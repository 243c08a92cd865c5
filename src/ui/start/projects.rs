//! The saved projects, to open or delete.

use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::tab;
use crate::fault::Result;
use crate::host::projects::{self, cover, delete, work};
use crate::present::text::{count, duration, percent};
use crate::storage::library::{ProjectList, Summary};
use crate::ui::opening::Opener;
use crate::ui::toasts::Toasts;
use crate::ui::widgets::{Icon, IconButton, Modal};

#[component]
pub fn Projects() -> impl IntoView {
    let toasts: Toasts = expect_context();
    let listed = LocalResource::new(async || {
        projects::sweep().await;
        projects::list().await
    });
    let doomed = RwSignal::new(None::<Summary>);
    let confirm = move |project: Summary| {
        let work = LocalResource::new(move || work(project.id));
        let loss = move || match work.get() {
            Some(Ok(Some(work))) => format!("Its {work} will be gone for good. "),
            Some(Ok(None)) => "It has no labels. ".to_owned(),
            None | Some(Err(_)) => "All its labels will be gone for good. ".to_owned(),
        };
        let delete_it = move |_| {
            doomed.set(None);
            spawn_local(async move {
                toasts.check(delete(project.id).await);
                listed.refetch();
            });
        };
        view! {
            <Modal
                title=format!("Delete “{}”?", project.name)
                on_close=move || doomed.set(None)
            >
                <p>
                    {loss} "The image files on your disk are not touched."
                </p>
                <div class="row end">
                    <button autofocus on:click=move |_| doomed.set(None)>
                        "Keep it"
                    </button>
                    <button class="danger" on:click=delete_it>
                        "Delete project"
                    </button>
                </div>
            </Modal>
        }
    };
    let list = move |listed: Result<ProjectList>| match listed {
        Err(fault) => view! {
            <p class="banner alarm" role="alert">
                {format!("The browser's storage cannot be used. {fault}")}
            </p>
        }
        .into_any(),
        Ok(ProjectList { projects, refusal }) => {
            let is_empty = projects.is_empty();
            view! {
                {refusal
                    .map(|refusal| {
                        view! {
                            <p class="banner alarm" role="alert">
                                {format!("A project is not listed. {refusal}")}
                            </p>
                        }
                    })}
                <section hidden=is_empty class="projects" aria-labelledby="projects-title">
                    <h2 id="projects-title">"Your projects"</h2>
                    <ul>
                        {projects
                            .into_iter()
                            .map(|project| view! { <Card project doomed /> })
                            .collect_view()}
                    </ul>
                </section>
            }
            .into_any()
        }
    };
    view! {
        {move || listed.get().map(list)}
        {move || doomed.get().map(confirm)}
    }
}

#[component]
fn Card(project: Summary, doomed: RwSignal<Option<Summary>>) -> impl IntoView {
    let opener: Opener = expect_context();
    let cover = LocalResource::new(move || cover(project.id));
    let pictures = move || {
        let urls = cover.get().and_then(Result::ok).unwrap_or_default();
        urls.into_iter().map(|url| view! { <img alt="" src=url /> }).collect_view()
    };
    let share = f64::from(project.labelled) / f64::from(project.images.max(1));
    let age = duration(tab::now_ms().saturating_sub(project.opened_ms) as f64 / 1e3);
    let (to_open, to_delete) = (project.clone(), project.clone());
    view! {
        <li>
            <button class="card" on:click=move |_| opener.open(to_open.clone())>
                <span class="cover">{pictures}</span>
                <span class="about">
                    <strong>{project.name.clone()}</strong>
                    <span>
                        {format!(
                            "{} · {} labelled",
                            count(project.images as usize, "image"),
                            percent(share),
                        )}
                    </span>
                    <span>{format!("Opened {age} ago")}</span>
                </span>
            </button>
            <IconButton
                icon=Icon::Trash
                name=format!("Delete {}", project.name)
                on:click=move |_| doomed.set(Some(to_delete.clone()))
            />
        </li>
    }
}
