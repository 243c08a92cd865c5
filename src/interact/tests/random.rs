//! Seeded runs of clumsy gestures in every view, checked against what the screen promised.

use std::collections::BTreeMap;

use rand::seq::{IndexedRandom, index};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::fake_page::{FakePage, ITEMS, VISIBLE, question};
use super::painting::drag;
use crate::guide::{Question, Reason, SpotCheck};
use crate::interact::*;
use crate::learn::Prediction;
use crate::present::review::Standing;
use crate::project::{Action, Change, ItemId, LabelId, Labeling, Source, Verdict};

const KEYS: [&str; 22] = [
    "Enter",
    "Enter",
    "Enter",
    "Enter",
    "1",
    "2",
    "3",
    "0",
    "a",
    "b",
    ",",
    ".",
    "/",
    "Space",
    "Escape",
    "Delete",
    "ArrowRight",
    "ArrowDown",
    "^z",
    "^z",
    "^y",
    "^a",
];

/// What the screen says of an item: that Enter gives it this label, and whether a name goes to it.
#[derive(Debug, Clone, Copy)]
struct Promise {
    on_enter: Option<LabelId>,
    suggested: Option<LabelId>,
    takes_name: bool,
}

fn promises(
    app: &FakePage,
    drawn_in_review: &BTreeMap<ItemId, Promise>,
) -> BTreeMap<ItemId, Promise> {
    let (views, labeling) = (&app.screen, app.screen.ledger.labeling());
    match (views.view, views.queue.page()) {
        (View::Label, Some(page)) => {
            let (tiles, action) = (page.tiles(None, labeling), page.main_action(None, labeling));
            let keeps_suspects = page.suspect_label(labeling.labels()).is_some();
            let has_marks = tiles.iter().any(|tile| tile.is_marked);
            let promise = |tile: &TileView| {
                let is_selected = tile.state == TileState::Selected;
                let on_enter = match action {
                    MainAction::Agree(label) if is_selected => Some(label),
                    MainAction::AgreeToTags if is_selected => tile.tag,
                    _ => None,
                };
                let takes_name = if has_marks {
                    tile.is_marked
                } else {
                    (is_selected || keeps_suspects) && !page.names_clicked_tiles()
                };
                (tile.item, Promise { on_enter, suggested: None, takes_name })
            };
            tiles.iter().map(promise).collect()
        }
        (View::Review, _) => drawn_in_review
            .iter()
            .filter(|it| views.selection.items().contains(*it.0))
            .map(|(&item, &it)| (item, it))
            .collect(),
        (View::Paint, _) => visible(app).collect(),
        _ => BTreeMap::new(),
    }
}

fn visible(app: &FakePage) -> impl Iterator<Item = (ItemId, Promise)> {
    let (labeling, predictions) = (app.screen.ledger.labeling(), &app.screen.predictions);
    app.screen.picture().regions.into_iter().map(move |item| {
        let (on_enter, suggested) =
            (Standing::of(item, labeling, predictions).1, predictions.suggestion(item, labeling));
        (item, Promise { on_enter, suggested, takes_name: true })
    })
}

/// What the guide does behind the person's back: new predictions, and new questions.
fn plan(app: &mut FakePage, random: &mut Pcg32) {
    let ledger = &app.screen.ledger;
    let labels = Vec::from_iter(ledger.labels().iter().map(|(id, _)| id));
    let guess = |random: &mut Pcg32| {
        labels.choose(random).map(|&label| Prediction { label, confidence: 0.8 })
    };
    app.screen.predictions.likeliest = (0..ITEMS).map(|_| guess(random)).collect();
    let members =
        Vec::from_iter(index::sample(random, ITEMS as usize, 24).into_iter().map(|it| it as u32));
    let page = |members: &[u32]| {
        let reason = *[Reason::Group, Reason::Doubtful, Reason::Refine, Reason::Mistake]
            .choose(random)
            .unwrap();
        let mut page =
            question(members[..5].iter().copied(), guess(random).map(|it| it.label), reason);
        if reason == Reason::Doubtful {
            page.tiles[1].proposal = guess(random).map(|it| it.label);
        }
        let unseen = members[5..].iter().copied().map(ItemId).collect();
        Question { unseen, planned_at: Some(ledger.entries().len()), ..page }
    };
    app.screen.queue.refill(members.chunks(8).map(page).collect(), ledger);
}

/// Makes one gesture, and gives the key if it was one.
fn gesture(app: &mut FakePage, random: &mut Pcg32) -> Option<&'static str> {
    let (place, view) = (random.random_range(0..VISIBLE), app.screen.view);
    let labels = Vec::from_iter(app.screen.ledger.labels().iter().map(|(id, _)| id));
    let [one, other] = [(); 2].map(|()| labels.choose(random).copied());
    match (random.random_range(0..24), view) {
        (0..=2, View::Label) => _ = app.click(place),
        (3, View::Label) => _ = app.mark(&[place]),
        (0..=3, View::Review) => {
            let (place, extend) = (app.screen.first + place, random.random_bool(0.3));
            app.screen.with(|_, selection, _, listed, _| selection.click(place, extend, listed));
        }
        (0..=3, View::Paint) => {
            let tool =
                *[Tool::Fill, Tool::Clear, Tool::Brush, Tool::Eraser].choose(random).unwrap();
            drag(app, tool, &[[place as f32 / VISIBLE as f32 + 0.01, 0.5]]);
        }
        (4, _) => {
            _ = app.input(Input::Button(
                [Command::Main, Command::Skip, Command::Undo].choose(random)?.clone(),
            ))
        }
        (5, _) => _ = app.input(Input::Button(Command::Name(Choice::Picked(one?)))),
        (6, _) if random.random_bool(0.4) => {
            app.screen.view = *[View::Label, View::Label, View::Review, View::Paint, View::Explore]
                .choose(random)?;
            app.screen.first = VISIBLE * random.random_range(0..ITEMS as usize / VISIBLE);
        }
        (7, _) if random.random_bool(0.2) => {
            let mut edit = app.screen.ledger.edit();
            let changes = [
                Change::MergeLabels { from: one?, into: other? },
                Change::DeleteLabel { id: one? },
                Change::MoveLabel { id: one?, parent: other },
            ];
            edit.push(changes.choose(random)?.clone()).ok()?;
            app.screen.record(Action::Do(edit.finish()));
        }
        (8, View::Label) if random.random_bool(0.1) => {
            let check =
                SpotCheck::draw(ITEMS as usize, &app.screen.ledger, &app.screen.predictions);
            app.screen.queue.start_spot_check(check, &app.screen.ledger);
        }
        (6..=8, _) => {}
        _ => {
            let key = *KEYS.choose(random)?;
            let (control, name) =
                (key.starts_with('^'), key.trim_start_matches('^').replace("Space", " "));
            app.press(KeyPress { key: name, control, ..KeyPress::default() });
            return Some(key);
        }
    }
    None
}

fn held(labeling: &Labeling, item: ItemId) -> Option<(LabelId, Source)> {
    labeling.get(item).map(|held| (held.label, held.source))
}

#[test]
fn no_run_of_gestures_stores_a_label_that_the_screen_did_not_promise() {
    let (mut labels_seen, mut undos, mut idle_answers) = (0, 0, 0);
    for seed in 0..150 {
        let (mut random, mut app) =
            (Pcg32::seed_from_u64(seed), FakePage::with_labels(&["car", "car > van", "fox"]));
        let (mut drawn_in_review, mut shown_since) = (BTreeMap::new(), BTreeMap::new());
        // The first pages have been on screen already.
        shown_since.extend((1..=3).map(|question| (question, 0.0)));
        let mut last_gesture_ms = app.now_ms;
        for _ in 0..300 {
            if random.random_bool(0.2) {
                plan(&mut app, &mut random);
            }
            app.input(Input::Tick);
            if app.screen.view == View::Review {
                app.screen.with(|_, _, _, _, _| ());
                drawn_in_review.extend(visible(&app));
            }
            let question = app.screen.showing().map_or(0, |showing| showing.question);
            let shown_ms = *shown_since.entry(question).or_insert(last_gesture_ms);
            last_gesture_ms = app.now_ms;
            let (before, view) = (app.screen.ledger.clone(), app.screen.view);
            let (promised, typed) =
                (promises(&app, &drawn_in_review), app.gestures.choice(before.labels()));
            let (pending, brush) = (app.gestures.pending_label(), app.screen.painter.label);
            let is_familiar = app.screen.showing().is_some_and(|it| it.is_familiar);
            app.screen.said = None;
            // A label's key takes effect in the pause after it, or as the next gesture begins.
            let is_pause =
                random.random_bool(0.5) || (pending.is_some() && random.random_bool(0.7));
            let key = match (is_pause, pending) {
                (true, _) => {
                    app.wait(*[10.0, 120.0, 600.0].choose(&mut random).unwrap()).focus.and(None)
                }
                (false, Some(_)) => app.input(Input::Press).focus.and(None),
                (false, None) => gesture(&mut app, &mut random),
            };

            let (after, context) =
                (&app.screen.ledger, format!("seed {seed}, {key:?} in {view:?}"));
            let news = &after.entries()[before.entries().len()..];
            assert!(news.len() <= 1, "one gesture made several steps: {context}");
            let step = match news.first().map(|entry| &entry.action) {
                None => continue,
                Some(Action::Do(step)) => step,
                Some(Action::Undo | Action::Redo) => {
                    assert!(
                        app.screen.said.as_ref().is_some_and(|said| said != "a change"),
                        "{context}"
                    );
                    undos += 1;
                    continue;
                }
            };
            let is_named =
                |answer: &&crate::project::Answer| matches!(answer.verdict, Verdict::Named { .. });
            if step.answers().next().is_some() && typed.is_none() && !is_familiar {
                assert!(
                    app.now_ms - shown_ms >= LOOKING_MS,
                    "an unseen page was answered: {context}"
                );
            }
            let items = || (0..ITEMS).map(ItemId);
            let is_same = |item| {
                let [old, new] = [&before, after].map(|it| it.labeling());
                let is_confirmed =
                    |labeling: &Labeling| labeling.get(item).map(|it| it.is_confirmed);
                held(old, item) == held(new, item)
                    && old.rejected(item).eq(new.rejected(item))
                    && is_confirmed(old) == is_confirmed(new)
            };
            if step.answers().any(|answer| is_named(&answer)) && items().all(is_same) {
                assert!(
                    app.screen.said.as_ref().is_some_and(|it| it.starts_with("Nothing changed")),
                    "{context}"
                );
                idle_answers += 1;
            }
            if step
                .changes
                .iter()
                .any(|it| matches!(it, Change::MergeLabels { .. } | Change::DeleteLabel { .. }))
            {
                continue;
            }
            for item in items()
                .filter(|&item| held(before.labeling(), item) != held(after.labeling(), item))
            {
                let Some((label, Source::Seen)) = held(after.labeling(), item) else { continue };
                let promise = promised
                    .get(&item)
                    .unwrap_or_else(|| panic!("{item:?} was not on screen: {context}"));
                let by_name = match (&typed, key) {
                    _ if view == View::Paint => {
                        brush.and_then(|it| after.labels().current(it)) == Some(label)
                    }
                    _ if pending.is_some() => pending == Some(label),
                    (Some(choice), Some("Enter")) => choice.resolve(&mut after.edit()) == Ok(label),
                    // A click on a label in the tree, or on the main button.
                    (_, key) => key.is_none(),
                };
                let by_enter = typed.is_none()
                    && matches!(key, None | Some("Enter"))
                    && promise.on_enter == Some(label);
                let by_suggestion = key == Some("/") && promise.suggested == Some(label);
                assert!(
                    by_enter || by_suggestion || (by_name && promise.takes_name),
                    "{item:?}, {promise:?}: {context}"
                );
                labels_seen += 1;
            }
        }
    }
    assert!(
        labels_seen > 2_000 && undos > 500 && idle_answers > 5,
        "{labels_seen}, {undos}, {idle_answers}"
    );
}
