//! Coppice labels folders of images a group at a time.
//!
//! Each module uses only those listed before it. Up to [`simulate`] they are plain Rust with no web
//! type, so the page, the evaluator and the benchmarks run the same code. The rest build only for wasm.
//! [`session`] owns the state of an open project, and `docs/architecture.md` defines the terms.
//!
//! # Example
//!
//! From features to a question, its answer, and a prediction for an item that nobody has seen:
//!
//! ```
//! use coppice::guide::{Atlas, Guide, Strategy};
//! use coppice::interact::{Choice, Command, Queue, Situation};
//! use coppice::math::{LocalSearcher, Reduction};
//! use coppice::project::{Action, ItemId, Ledger, Source};
//!
//! // Made-up features, one row an image. The page gets its own from `vision`.
//! let features = ndarray::Array2::from_shape_fn((60, 8), |(row, column)| {
//!     f32::from(column == row % 2) + 0.1 * ((row * 8 + column) as f32).sin()
//! });
//! let embedding = Reduction::fit(features.view()).apply(features.view());
//! let atlas = futures::executor::block_on(Atlas::build(embedding, &LocalSearcher, |_| {}));
//! let guide = Guide::new(atlas);
//!
//! // The guide plans from the log, which is empty so far.
//! let (mut ledger, mut queue) = (Ledger::default(), Queue::default());
//! let plan = guide.plan(Strategy::Guided, &ledger, None);
//! queue.refill(plan.questions, &ledger);
//!
//! // The person types a name for the first page, and the step that it makes goes into the log.
//! let page = queue.page_mut().unwrap();
//! let tile = page.question().tiles[0].item;
//! let situation = Situation { ledger: &ledger, predictions: &plan.predictions, noun: "image" };
//! let name = Command::Name(Choice::Typed("fox".into()));
//! let step = page.obey(name, 6, situation)?.and_then(|reaction| reaction.step).unwrap();
//! ledger.record(0, Action::Do(step));
//! queue.follow(&ledger);
//! assert_eq!(ledger.labeling().source(tile), Some(Source::Seen));
//!
//! let predictions = guide.plan(Strategy::Guided, &ledger, queue.current()).predictions;
//! let unlabelled = (0..60).map(ItemId).find(|&item| ledger.labeling().get(item).is_none());
//! assert!(predictions.get(unlabelled.unwrap(), ledger.labeling()).is_some());
//! # Ok::<(), coppice::project::LabelError>(())
//! ```

pub mod math;

pub mod vision;

pub mod gpu;

pub mod decode;

pub mod cluster;

pub mod project;

pub mod learn;

pub mod guide;

pub mod tune;

pub mod formats;

pub mod fault;

pub mod present;

pub mod interact;

pub mod storage;

pub mod session;

pub mod simulate;

#[cfg(target_arch = "wasm32")]
pub mod browser;

#[cfg(target_arch = "wasm32")]
pub mod worker;

#[cfg(all(target_arch = "wasm32", feature = "page"))]
pub mod host;

#[cfg(all(target_arch = "wasm32", feature = "page"))]
pub mod ui;
