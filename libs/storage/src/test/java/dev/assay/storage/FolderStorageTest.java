package dev.assay.storage;

class FolderStorageTest extends StorageSuite {
    @Override
    Storage open() {
        return new FolderStorage(temporary.resolve("lake"));
    }
}
