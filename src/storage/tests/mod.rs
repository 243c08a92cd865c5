mod records;
mod upgrades;
