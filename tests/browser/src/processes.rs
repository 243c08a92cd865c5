//! A browser's tree of processes, as Linux shows it. Elsewhere only the first process is known.

use std::fs;
use std::process::Child;

pub fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

/// Ends a process and its descendants at once, with no chance to save anything.
pub fn kill_tree(child: &mut Child) {
    // After an exit the number may belong to another process.
    if !matches!(child.try_wait(), Ok(None)) {
        return;
    }
    #[cfg(unix)]
    for id in tree(child.id()) {
        use rustix::process::{Pid, Signal, kill_process};
        if let Some(id) = Pid::from_raw(id.cast_signed()) {
            kill_process(id, Signal::KILL).ok();
        }
    }
    child.kill().ok();
    child.wait().ok();
}

/// The summed proportional set size, which counts a shared page once.
pub fn memory_bytes(root: u32) -> Option<u64> {
    let kibibytes = tree(root).into_iter().filter_map(|id| field(id, "smaps_rollup", "Pss:"));
    kibibytes.reduce(|sum, size| sum + size).map(|sum| sum * 1024)
}

fn tree(root: u32) -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let parents: Vec<(u32, u64)> =
        ids.filter_map(|id| Some((id, field(id, "status", "PPid:")?))).collect();
    let mut tree = vec![root];
    let mut visited = 0;
    while let Some(&id) = tree.get(visited) {
        let children = parents.iter().filter(|&&(_, parent)| parent == u64::from(id));
        tree.extend(children.map(|&(child, _)| child));
        visited += 1;
    }
    tree
}

fn field(id: u32, file: &str, name: &str) -> Option<u64> {
    let content = fs::read_to_string(format!("/proc/{id}/{file}")).ok()?;
    let value = content.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next()?.parse().ok()
}
