//! IndexedDB as a [`Store`], with writes that are on disk when they return.
//!
//! `indexed_db_futures` has strict durability too, but does not tell why a commit was aborted, and
//! the person must be told when it is because the disk is full.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction};

use super::bindings::{Connection, options, scope};
use crate::fault::{Fault, Result};
use crate::storage::library::{Library, ProjectId};
use crate::storage::{Batch, SeriesId, Store, StoredError, Table, Write, not_updated};

/// The object stores of a database. A new version only ever adds some.
struct Schema {
    version: u32,
    object_stores: &'static [&'static str],
    /// Every write claims this one, so that writes take turns, those of workers too. If Chromium is
    /// killed with two under way in one database, it takes that for damage and deletes every
    /// database of the site.
    write_lock: &'static str,
}

/// An earlier build refuses a later version, which keeps it from writing to a migrated project.
const PROJECT: Schema = Schema {
    version: 2,
    object_stores: &[
        "arrivals", "log", "previews", "features", "masks", "atlas", "model", "items", HANDLES,
    ],
    // The log is read only when a project opens, so claiming it holds up no reader.
    write_lock: "log",
};

/// Raising this version would keep a tab of an earlier build from saving its own project's summary.
const LIBRARY: Schema = Schema { version: 1, object_stores: &["projects"], write_lock: "projects" };

/// Holds the browser's own objects, which are no bytes and so no part of a [`Store`].
const HANDLES: &str = "folders";

fn object_store(table: Table) -> &'static str {
    match table {
        Table::Arrivals => "arrivals",
        Table::Log => "log",
        Table::Previews => "previews",
        Table::Features => "features",
        Table::Masks => "masks",
        Table::Atlas => "atlas",
        Table::Model => "model",
        Table::Items => "items",
        Table::Projects => "projects",
    }
}

/// What opening a database may do to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpenMode {
    /// Nothing. A tab of an earlier build may be at work on it.
    AsItIs,
    /// Raise its schema. That closes other tabs' connections, so the project's lock must be held.
    Upgrade,
    Create,
}

/// One database. Its records have the key `[series name, number]`.
pub struct Database {
    name: String,
    schema: &'static Schema,
    connection: RefCell<OpenConnection>,
}

struct OpenConnection {
    database: IdbDatabase,
    _make_way: EventListener,
}

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.database.close();
    }
}

impl Database {
    /// A project's own database.
    pub async fn of_project(id: ProjectId, mode: OpenMode) -> Result<Self> {
        Self::open(id.to_string(), &PROJECT, mode).await
    }

    /// The list of projects.
    pub async fn library() -> Result<Library<Self>> {
        Self::open("coppice".to_owned(), &LIBRARY, OpenMode::Create).await.map(Library)
    }

    /// Deletes a project's database.
    pub async fn delete(id: ProjectId) -> Result<()> {
        settled(&scope().indexed_db()?.delete_database(&id.to_string())?.into()).await.map(drop)
    }

    /// Keeps an object of the browser's own, such as the handle of a folder.
    pub async fn put_handle(&self, name: &str, number: u32, handle: &JsValue) -> Result<()> {
        let put = |transaction: &IdbTransaction| {
            transaction.object_store(HANDLES)?.put_with_key(handle, &key(name, number)).map(drop)
        };
        self.commit(vec![HANDLES], put).await
    }

    /// All that were kept under this name, in order.
    pub async fn handles(&self, name: &str) -> Result<Array> {
        let request = self.reader(HANDLES).await?.get_all_with_key(&keys_from(name, 0)?)?;
        Ok(settled(&request).await?.unchecked_into())
    }

    async fn open(name: String, schema: &'static Schema, mode: OpenMode) -> Result<Self> {
        let connection = RefCell::new(connect(&name, schema, mode).await?);
        Ok(Self { name, schema, connection })
    }

    async fn commit(
        &self,
        mut object_stores: Vec<&str>,
        issue: impl FnOnce(&IdbTransaction) -> Result<(), JsValue>,
    ) -> Result<()> {
        object_stores.push(self.schema.write_lock);
        object_stores.dedup();
        let transaction = self.transaction(&object_stores, "readwrite").await?;
        if let Err(thrown) = issue(&transaction) {
            // It may have aborted already, and the first fault is the one to report.
            let _ = transaction.abort();
            return Err(thrown.into());
        }
        let ended = Promise::new(&mut |complete, abort| {
            transaction.set_oncomplete(Some(&complete));
            transaction.set_onabort(Some(&abort));
        });
        JsFuture::from(ended).await.map(drop).map_err(|_| failure(transaction.error()))
    }

    async fn reader(&self, object_store: &str) -> Result<IdbObjectStore> {
        Ok(self.transaction(&[object_store], "readonly").await?.object_store(object_store)?)
    }

    /// Browsers drop connections at will, so a refusal is worth one reconnection.
    async fn transaction(&self, object_stores: &[&str], mode: &str) -> Result<IdbTransaction> {
        let names: Array = object_stores.iter().map(|&name| JsValue::from(name)).collect();
        let begin = || {
            let open = self.connection.borrow();
            let strict = options([("durability", "strict".into())]);
            open.database.unchecked_ref::<Connection>().transaction(&names, mode, &strict)
        };
        if let Ok(transaction) = begin() {
            return Ok(transaction);
        }
        self.connection.replace(connect(&self.name, self.schema, OpenMode::AsItIs).await?);
        Ok(begin()?)
    }
}

impl Store for Database {
    async fn read(&self, series: &SeriesId, first: u32, limit: u32) -> Result<Vec<Vec<u8>>> {
        let records = self.reader(object_store(series.table)).await?;
        let request =
            records.get_all_with_key_and_limit(&keys_from(&series.name, first)?, limit)?;
        Ok(settled(&request).await?.unchecked_into::<Array>().iter().map(bytes).collect())
    }

    async fn read_each(&self, series: &SeriesId, numbers: &[u32]) -> Result<Vec<Option<Vec<u8>>>> {
        let records = self.reader(object_store(series.table)).await?;
        let requests = numbers.iter().map(|&number| records.get(&key(&series.name, number)));
        let requests = requests.collect::<Result<Vec<_>, _>>()?;
        // Requests end in order, so the last one tells of all.
        if let Some(last) = requests.last() {
            settled(last).await?;
        }
        let record = |request: &IdbRequest| {
            Ok(Some(request.result()?).filter(|it| !it.is_undefined()).map(bytes))
        };
        requests.iter().map(record).collect()
    }

    async fn numbers(&self, series: &SeriesId) -> Result<Vec<u32>> {
        let records = self.reader(object_store(series.table)).await?;
        let keys = settled(&records.get_all_keys_with_key(&keys_from(&series.name, 0)?)?).await?;
        let number = |key: JsValue| Some(key.unchecked_into::<Array>().get(1).as_f64()? as u32);
        Ok(keys.unchecked_into::<Array>().iter().filter_map(number).collect())
    }

    async fn write(&self, Batch(writes): Batch) -> Result<()> {
        if writes.is_empty() {
            return Ok(());
        }
        let object_stores = writes.iter().map(|(series, _)| object_store(series.table)).collect();
        let issue = |transaction: &IdbTransaction| {
            for (SeriesId { table, name }, write) in writes {
                let records = transaction.object_store(object_store(table))?;
                match write {
                    Write::Put(number, record) => {
                        records.put_with_key(&Uint8Array::from(&*record), &key(&name, number))?
                    }
                    Write::Delete(number) => records.delete(&key(&name, number))?,
                    Write::Clear => records.delete(&keys_from(&name, 0)?)?,
                };
            }
            Ok(())
        };
        self.commit(object_stores, issue).await
    }
}

fn key(name: &str, number: u32) -> JsValue {
    Array::of2(&name.into(), &number.into()).into()
}

fn keys_from(name: &str, first: u32) -> Result<JsValue, JsValue> {
    IdbKeyRange::bound(&key(name, first), &key(name, u32::MAX)).map(JsValue::from)
}

fn bytes(record: JsValue) -> Vec<u8> {
    record.unchecked_into::<Uint8Array>().to_vec()
}

async fn connect(name: &str, schema: &'static Schema, mode: OpenMode) -> Result<OpenConnection> {
    let request = match mode {
        OpenMode::AsItIs => scope().indexed_db()?.open(name)?,
        _ => scope().indexed_db()?.open_with_u32(name, schema.version)?,
    };
    // The object stores that were there, if the browser asked for an upgrade.
    let found = Rc::new(Cell::new(None));
    let _upgrade = EventListener::new(&request, "upgradeneeded", {
        let (request, found) = (request.clone(), found.clone());
        move |_| {
            let database: IdbDatabase = request.result().unwrap_or_default().unchecked_into();
            let existing = database.object_store_names();
            found.set(Some(existing.length()));
            let mut missing = schema.object_stores.iter().filter(|name| !existing.contains(name));
            let is_allowed = existing.length() > 0 || mode == OpenMode::Create;
            if !is_allowed || missing.any(|name| database.create_object_store(name).is_err()) {
                request.transaction().map(|transaction| transaction.abort());
            }
        }
    });
    let opened = settled(&request).await.map_err(|fault| {
        let is_newer = request.error().ok().flatten().is_some_and(|it| it.name() == "VersionError");
        match found.get() {
            _ if is_newer => StoredError::Newer.into(),
            Some(0) if mode != OpenMode::Create => {
                Fault::new("The browser no longer has this project's data.")
            }
            Some(1..) => not_updated(fault),
            _ => fault,
        }
    });
    let database: IdbDatabase = opened?.unchecked_into();
    let closing = database.clone();
    let _make_way = EventListener::new(&database, "versionchange", move |_| closing.close());
    let connection = OpenConnection { database, _make_way };
    let is_known = connection.database.version() <= f64::from(schema.version);
    Ok(is_known.then_some(connection).ok_or(StoredError::Newer)?)
}

async fn settled(request: &IdbRequest) -> Result<JsValue> {
    let ended = Promise::new(&mut |success, error| {
        request.set_onsuccess(Some(&success));
        request.set_onerror(Some(&error));
    });
    match JsFuture::from(ended).await {
        Ok(_) => Ok(request.result()?),
        Err(_) => Err(failure(request.error()?)),
    }
}

fn failure(error: Option<web_sys::DomException>) -> Fault {
    error.map_or(Fault::new("The browser's storage stopped answering."), |error| {
        JsValue::from(error).into()
    })
}
