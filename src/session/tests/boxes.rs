//! Boxes as a collection, and the editor that changes them.

use super::host::TestHost;
use crate::formats::boxes::{BoxChoices, BoxImport};
use crate::interact::{BoxEditor, BoxedImage, Choice, Command, Reaction, Situation};
use crate::learn::Predictions;
use crate::project::{Change, CollectionId, ImageId, ItemId, ItemKind, ItemSet, Step};
use crate::session::{Intent, PageInput};

const BOXES: CollectionId = CollectionId::Boxes;
const IMAGES: u32 = 12;

/// Gives each picture, which is 4 by 3 pixels, a box in its left half and one in its last column.
fn import_step(host: &TestHost) -> Step {
    let file = |image| (format!("{image}.txt"), b"0 .25 .5 .5 1\n0 .875 .5 .25 1".to_vec());
    let (catalog, log) = (host.session.catalog(), host.session.log());
    let import = BoxImport::read(&Vec::from_iter((0..IMAGES).map(file)), catalog).unwrap();
    import.step(&BoxChoices::default(), catalog, log).unwrap().0
}

fn with_boxes() -> TestHost {
    let mut host = TestHost::with_images(IMAGES);
    host.send(Intent::Import(import_step(&host)));
    host.settle();
    host
}

/// The edges and the label of each box in a picture.
fn boxes_in(host: &TestHost, image: u32) -> Vec<([f32; 4], Option<String>)> {
    let (boxes, ledger) = (host.session.catalog().items(BOXES), BOXES.view_all(host.session.log()));
    let name = |item| ledger.labeling().label(item).map(|it| ledger.labels().name(it).to_owned());
    let present = boxes.present_in(ImageId(image), ledger.labeling()).into_iter();
    present.map(|item| (boxes.rect(item).unwrap().edges(), name(item))).collect()
}

fn all_boxes(host: &TestHost) -> Vec<([f32; 4], Option<String>)> {
    (0..IMAGES).flat_map(|image| boxes_in(host, image)).collect()
}

/// Does something in the first picture.
fn edit(host: &mut TestHost, gesture: impl FnOnce(BoxedImage, Situation) -> Option<Reaction>) {
    let picture = BoxedImage { image: ImageId(0), boxes: host.session.catalog().items(BOXES) };
    let (ledger, predictions) = (host.session.shown().ledger(), &Predictions::default());
    let reaction = gesture(picture, Situation { ledger, predictions, noun: "box" });
    host.send(Intent::React(reaction.unwrap_or_default()));
}

fn drag(host: &mut TestHost, editor: &mut BoxEditor, from: [f32; 2], to: [f32; 2]) {
    edit(host, |picture, now| {
        editor.press(from, 0.2, picture, now);
        editor.drag_to(to, picture);
        editor.release(picture, now)
    });
}

fn obey(host: &mut TestHost, editor: &mut BoxEditor, command: Command) {
    edit(host, |picture, now| editor.obey(command, picture, now).unwrap());
}

#[test]
fn boxes_are_asked_about_and_keep_their_answers_through_a_restart() {
    let mut host = with_boxes();
    assert_eq!(host.session.shown().id(), BOXES);
    assert!(host.name("fox"));
    host.settle();
    assert!(host.send(Intent::Page(PageInput::Command { command: Command::Delete, columns: 6 })));
    host.settle();
    let boxes = all_boxes(&host);
    assert!(boxes.len() < 2 * IMAGES as usize && boxes.iter().any(|it| it.1.is_some()));
    assert_eq!(host.session.log().labeling().labelled().count(), 0);

    let mut host = host.restart();
    host.settle();
    assert_eq!(all_boxes(&host), boxes);
    assert!(host.name("owl"));
}

#[test]
fn an_import_can_be_undone_and_redone_at_any_point_of_its_work() {
    for effects in 0..12 {
        let mut host = TestHost::with_images(IMAGES);
        host.send(Intent::Import(import_step(&host)));
        for _ in 0..effects {
            if !host.pending.is_empty() {
                host.run(0);
            }
        }
        host.send(Intent::Undo);
        assert!(host.session.shown().id() == CollectionId::Images && all_boxes(&host).is_empty());
        host.send(Intent::Redo);
        host.send(Intent::Switch(ItemKind::Box));
        host.settle();
        assert_eq!(host.session.shown().grouped(), 2 * IMAGES as usize);
        assert!(host.name("fox"));
    }
}

#[test]
fn a_box_is_moved_resized_drawn_and_removed_each_in_one_step() {
    let (mut host, editor) = (with_boxes(), &mut BoxEditor::default());
    let mut history = vec![boxes_in(&host, 0)];
    let mut expect = |host: &TestHost, place: usize, edges: [f32; 4], label: Option<&str>| {
        history.push(boxes_in(host, 0));
        assert_eq!(boxes_in(host, 0)[place], (edges, label.map(str::to_owned)));
    };
    drag(&mut host, editor, [1.0, 1.5], [1.0, 1.5]);
    obey(&mut host, editor, Command::Name(Choice::Typed("fox".into())));
    expect(&host, 0, [0.0, 0.0, 2.0, 3.0], Some("fox"));
    drag(&mut host, editor, [1.0, 1.5], [9.0, 9.0]);
    expect(&host, 0, [2.0, 0.0, 4.0, 3.0], Some("fox"));
    drag(&mut host, editor, [3.0, 2.9], [3.0, 0.9]);
    expect(&host, 0, [2.0, 0.0, 4.0, 1.0], Some("fox"));
    drag(&mut host, editor, [1.1, 2.9], [-5.0, 1.2]);
    expect(&host, 2, [0.0, 1.0, 1.0, 3.0], None);
    host.settle();
    assert_eq!(host.session.shown().grouped(), host.session.catalog().items(BOXES).len());

    obey(&mut host, editor, Command::Delete);
    assert_eq!(boxes_in(&host, 0).len(), 2);
    host.settle();
    let mut host = host.restart();
    for earlier in history.iter().rev() {
        host.send(Intent::Undo);
        assert_eq!(boxes_in(&host, 0), *earlier);
    }
}

#[test]
fn an_image_that_comes_back_brings_only_the_boxes_that_left_with_it() {
    let (mut host, editor) = (with_boxes(), &mut BoxEditor::default());
    drag(&mut host, editor, [3.5, 1.5], [3.5, 1.5]);
    obey(&mut host, editor, Command::Delete);
    drag(&mut host, editor, [1.0, 1.5], [1.0, 1.5]);
    drag(&mut host, editor, [1.0, 1.5], [2.0, 1.5]);
    let items = || ItemSet::from_iter([ItemId(0)]);
    host.send(Intent::Record(Change::Remove { items: items() }.into()));
    assert_eq!(boxes_in(&host, 0), []);
    host.send(Intent::Record(Change::Restore { items: items() }.into()));
    assert_eq!(boxes_in(&host, 0), [([1.0, 0.0, 3.0, 3.0], None)]);
}
