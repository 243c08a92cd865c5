//! Scripts that run before the page's own, to stand in for the system or to make it fail.

/// The system's folder picker cannot be worked, so the page gets a folder in its private storage.
pub const FOLDER_PICKER: &str = "window.showDirectoryPicker = async () =>
    (await navigator.storage.getDirectory()).getDirectoryHandle('chosen', { create: true });";

/// After a reload the browser asks before it lends a dropped folder again, and its prompt cannot
/// be worked. So the page gets a copy in its private storage, and asking for that succeeds.
pub const LENT_FOLDERS: &str = "{
    const copy = async (source, parent) => {
        if (source.kind === 'file') {
            const file = await parent.getFileHandle(source.name, { create: true });
            return (await source.getFile()).stream().pipeTo(await file.createWritable());
        }
        const folder = await parent.getDirectoryHandle(source.name, { create: true });
        for await (const child of source.values()) await copy(child, folder);
        return folder;
    };
    const lend = DataTransferItem.prototype.getAsFileSystemHandle;
    DataTransferItem.prototype.getAsFileSystemHandle = async function () {
        return copy(await lend.call(this), await navigator.storage.getDirectory());
    };
    let state = 'prompt';
    FileSystemHandle.prototype.queryPermission = async () => state;
    FileSystemHandle.prototype.requestPermission = async () => (state = 'granted');
}";

/// As in the browsers that lend no folders to a page.
pub const NO_FOLDER_HANDLES: &str = "delete window.showDirectoryPicker;
    delete DataTransferItem.prototype.getAsFileSystemHandle;";

/// Notes in `askedToPersist` whether the page has asked to be spared from eviction.
pub const WATCH_PERSIST: &str =
    "navigator.storage.persist = async () => { window.askedToPersist = true; return false; };";

/// Lists in `databases` every connection that the page opens.
pub const WATCH_DATABASES: &str = "{
    window.databases = [];
    const open = IDBFactory.prototype.open;
    IDBFactory.prototype.open = function (...rest) {
        const request = open.apply(this, rest);
        request.addEventListener('success', () => databases.push(request.result));
        return request;
    };
}";

/// Keeps each write to a project from ending, and lists their stores in `stalled`. A read makes
/// Chromium put the unfinished write on disk, as it does with any large one.
pub const STALL_WRITES: &str = "(() => {
    window.stalled = [];
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (record, key) {
        if (this.transaction.db.name.startsWith('project-')) {
            const readAgain = () => { this.getKey(key).onsuccess = readAgain; };
            queueMicrotask(readAgain);
            stalled.push(this.name);
        }
        return put.call(this, record, key);
    };
})()";

pub const REFUSE_STORAGE: &str = "IDBFactory.prototype.open = () => {
    throw new DOMException('Access to storage is denied.', 'SecurityError');
};";

/// Makes a worker panic when it is sent `poison.jpg`, by giving its job a name that it lacks.
pub const POISON: &str = "{
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
        const isPoisoned = message[0] === 'read files'
            && message[1].contents.some((content) => content.blob.name === 'poison.jpg');
        post.call(this, isPoisoned ? ['poison', null] : message, ...rest);
    };
}";

/// Has every worker run a script before its own.
pub fn in_workers(script: &str) -> String {
    let script = serde_json::json!(format!("{{ {script} }}"));
    format!(
        "window.Blob = new Proxy(Blob, {{
            construct: (Blob, [parts, options]) => new Blob(
                options?.type === 'text/javascript' ? [{script}, ...parts] : parts, options),
        }});"
    )
}

/// Adds noise of up to `range` to the workers' canvas reads, and notes in `wasNoisy` that it did.
pub fn canvas_noise(range: u8) -> String {
    let noise = in_workers(&format!(
        "const read = OffscreenCanvasRenderingContext2D.prototype.getImageData;
        OffscreenCanvasRenderingContext2D.prototype.getImageData = function (...area) {{
            const pixels = read.apply(this, area);
            for (let at = 0; at < pixels.data.length; at += 4) pixels.data[at] ^= Math.random() * {range};
            new BroadcastChannel('noise').postMessage(null);
            return pixels;
        }};"
    ));
    format!(
        "new BroadcastChannel('noise').onmessage = () => {{ window.wasNoisy = true; }}; {noise}"
    )
}

/// Holds reading back after about `files` files, until `readOn()` is called or the page reloads.
/// A test can then act in the middle of reading, however fast the machine is.
pub fn pause_reading_after(files: usize) -> String {
    format!(
        "if (performance.getEntriesByType('navigation')[0]?.type !== 'reload') {{
            // With many workers, a late batch could overtake an early one by far.
            Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: 2 }});
            let allowed = {files};
            const resumed = new Promise((resume) => {{ window.readOn = resume; }});
            const post = Worker.prototype.postMessage;
            Worker.prototype.postMessage = function (message, ...rest) {{
                const isHeld = message[0] === 'read files' && (allowed -= message[1].contents.length) < 0;
                if (isHeld) resumed.then(() => post.call(this, message, ...rest));
                else post.call(this, message, ...rest);
            }};
        }}"
    )
}

/// Gives every database with its version and its records. Handles of folders cannot be carried along.
pub const DUMP_DATABASES: &str = "(async () => {
    const settled = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
    return Promise.all((await indexedDB.databases()).map(async ({ name, version }) => {
        const [database, stores] = [await settled(indexedDB.open(name)), {}];
        for (const storeName of database.objectStoreNames) {
            const store = database.transaction(storeName).objectStore(storeName);
            const [keys, records] = await Promise.all([store.getAllKeys(), store.getAll()].map(settled));
            const text = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
            stores[storeName] = storeName === 'folders' ? [] : keys.map((key, at) => [key, text(records[at])]);
        }
        database.close();
        return { name, version, stores };
    }));
})()";

/// A function that stores what [`DUMP_DATABASES`] gave, and gives the name of the project's database.
pub const LOAD_DATABASES: &str = "async (databases) => {
    // The list comes last, so that the page never finds a project that has no database.
    for (const { name, version, stores } of databases.sort((a, b) => b.name.localeCompare(a.name))) {
        const request = indexedDB.open(name, version);
        request.onupgradeneeded = () => Object.keys(stores).forEach((it) => request.result.createObjectStore(it));
        await new Promise((resolve) => { request.onsuccess = resolve; });
        const transaction = request.result.transaction(Object.keys(stores), 'readwrite', { durability: 'strict' });
        for (const [store, records] of Object.entries(stores)) {
            for (const [key, text] of records) {
                transaction.objectStore(store).put(Uint8Array.from(atob(text), (it) => it.charCodeAt(0)), key);
            }
        }
        await new Promise((resolve) => { transaction.oncomplete = resolve; });
        request.result.close();
    }
    return databases[0].name;
}";

/// Lists in `durabilities` what each write of the page has asked for.
pub const WATCH_DURABILITY: &str = "{
    window.durabilities = [];
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...rest) {
        durabilities.push([this.name, this.transaction.durability]);
        return put.apply(this, rest);
    };
}";
