//! IndexedDB as numbered shelves of records, with writes that are on disk when they return.
//!
//! The wrapper crates offer no `durability: "strict"`, and "Saved" depends on it.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use gloo::events::EventListener;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction};

use super::bindings::{Connection, options, scope};
use super::{Fault, Result};
use crate::project::stored::{FORMAT_VERSION, StoredError};

/// A run of numbered records inside an object store.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shelf {
    pub store: &'static str,
    pub name: String,
}

impl Shelf {
    pub fn new(store: &'static str, name: impl Into<String>) -> Self {
        Self { store, name: name.into() }
    }

    fn key(&self, number: u32) -> JsValue {
        Array::of2(&self.name.as_str().into(), &number.into()).into()
    }

    fn keys(&self, numbers: &RangeInclusive<u32>) -> Result<IdbKeyRange> {
        Ok(IdbKeyRange::bound(&self.key(*numbers.start()), &self.key(*numbers.end()))?)
    }
}

pub enum Write {
    Put(Shelf, u32, JsValue),
    Delete(Shelf, RangeInclusive<u32>),
}

pub struct Database {
    name: String,
    /// A store that every write claims, so that writes take turns, those of workers too. If Chromium
    /// is killed with two under way in one database, it takes that for damage and deletes every
    /// database of the site.
    write_lock_store: &'static str,
    connection: RefCell<Open>,
}

struct Open {
    database: IdbDatabase,
    _make_way: EventListener,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.database.close();
    }
}

impl Database {
    /// Opens a database, making it with `stores` if it is new. With no stores it must exist.
    pub async fn open(
        name: String,
        stores: &'static [&'static str],
        write_lock_store: &'static str,
    ) -> Result<Self> {
        let connection = RefCell::new(connect(&name, stores).await?);
        Ok(Self { name, write_lock_store, connection })
    }

    pub async fn delete(name: &str) -> Result<()> {
        settled(&scope().indexed_db()?.delete_database(name)?.into()).await?;
        Ok(())
    }

    pub async fn get(&self, shelf: &Shelf, number: u32) -> Result<Option<JsValue>> {
        Ok(self.get_each(shelf, &[number]).await?.remove(0))
    }

    /// Quicker than one at a time, since they share a transaction.
    pub async fn get_each(&self, shelf: &Shelf, numbers: &[u32]) -> Result<Vec<Option<JsValue>>> {
        let store = self.reader(shelf).await?;
        let requests = numbers.iter().map(|&number| store.get(&shelf.key(number)));
        let requests = requests.collect::<Result<Vec<_>, _>>()?;
        // Requests end in order, so the last one tells of all.
        if let Some(last) = requests.last() {
            settled(last).await?;
        }
        let record =
            |request: &IdbRequest| Ok(Some(request.result()?).filter(|it| !it.is_undefined()));
        requests.iter().map(record).collect()
    }

    /// Up to `limit` records with those numbers, in order.
    pub async fn list(
        &self,
        shelf: &Shelf,
        numbers: RangeInclusive<u32>,
        limit: u32,
    ) -> Result<Vec<JsValue>> {
        let keys = shelf.keys(&numbers)?;
        let request = self.reader(shelf).await?.get_all_with_key_and_limit(&keys, limit)?;
        Ok(settled(&request).await?.unchecked_into::<Array>().to_vec())
    }

    pub async fn highest_number(&self, shelf: &Shelf) -> Result<Option<u32>> {
        let keys = shelf.keys(&(0..=u32::MAX))?;
        let keys = settled(&self.reader(shelf).await?.get_all_keys_with_key(&keys)?).await?;
        let last = keys.unchecked_into::<Array>().pop().dyn_into::<Array>().ok();
        Ok(last.and_then(|key| key.get(1).as_f64()).map(|number| number as u32))
    }

    /// Writes everything or nothing.
    pub async fn write(&self, writes: &[Write]) -> Result<()> {
        if writes.is_empty() {
            return Ok(());
        }
        let mut stores: Vec<&str> = (writes.iter())
            .map(|(Write::Put(shelf, ..) | Write::Delete(shelf, _))| shelf.store)
            .chain([self.write_lock_store])
            .collect();
        stores.dedup();
        let transaction = self.transaction(&stores, "readwrite").await?;
        if let Err(fault) = writes.iter().try_for_each(|write| issue(&transaction, write)) {
            // It may have aborted already, and the first fault is the one to report.
            let _ = transaction.abort();
            return Err(fault);
        }
        let ended = Promise::new(&mut |complete, abort| {
            transaction.set_oncomplete(Some(&complete));
            transaction.set_onabort(Some(&abort));
        });
        match JsFuture::from(ended).await {
            Ok(_) => Ok(()),
            Err(_) => Err(failure(transaction.error())),
        }
    }

    async fn reader(&self, shelf: &Shelf) -> Result<IdbObjectStore> {
        Ok(self.transaction(&[shelf.store], "readonly").await?.object_store(shelf.store)?)
    }

    /// Browsers drop connections at will, so a refusal is worth one reconnection.
    async fn transaction(&self, stores: &[&str], mode: &str) -> Result<IdbTransaction> {
        let stores: Array = stores.iter().map(|&store| JsValue::from(store)).collect();
        let begin = || {
            let open = self.connection.borrow();
            let strict = options([("durability", "strict".into())]);
            open.database.unchecked_ref::<Connection>().transaction(&stores, mode, &strict)
        };
        if let Ok(transaction) = begin() {
            return Ok(transaction);
        }
        self.connection.replace(connect(&self.name, &[]).await?);
        Ok(begin()?)
    }
}

async fn connect(name: &str, stores: &'static [&'static str]) -> Result<Open> {
    let request = scope().indexed_db()?.open_with_u32(name, FORMAT_VERSION.into())?;
    let upgrading = request.clone();
    let _create = EventListener::new(&request, "upgradeneeded", move |_| {
        let database: IdbDatabase = upgrading.result().unwrap_or_default().unchecked_into();
        let created = stores.iter().all(|store| database.create_object_store(store).is_ok());
        if let Some(transaction) = upgrading.transaction().filter(|_| stores.is_empty() || !created)
        {
            let _ = transaction.abort();
        }
    });
    let database: IdbDatabase = settled(&request)
        .await
        .map_err(|fault| {
            match request.error().ok().flatten().map(|error| error.name()).as_deref() {
                Some("VersionError") => StoredError::Newer.into(),
                Some("AbortError") => Fault::new("The browser no longer has this project's data."),
                _ => fault,
            }
        })?
        .unchecked_into();
    let closing = database.clone();
    let _make_way = EventListener::new(&database, "versionchange", move |_| closing.close());
    Ok(Open { database, _make_way })
}

fn issue(transaction: &IdbTransaction, write: &Write) -> Result<()> {
    match write {
        Write::Put(shelf, number, record) => {
            transaction.object_store(shelf.store)?.put_with_key(record, &shelf.key(*number))?
        }
        Write::Delete(shelf, numbers) => {
            transaction.object_store(shelf.store)?.delete(&shelf.keys(numbers)?.into())?
        }
    };
    Ok(())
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
