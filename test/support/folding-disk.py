"""Mounts a folder as a disk that ignores case and keeps it, as macOS's does. Usage: folding-disk.py FOLDER MOUNT"""

import os
import sys

from fusepy import FUSE, Operations

STAT_FIELDS = "st_mode st_ino st_nlink st_uid st_gid st_size st_atime st_mtime st_ctime".split()


class FoldingDisk(Operations):
    def __init__(self, folder):
        self.folder = folder

    def find(self, path):
        found = self.folder
        for name in filter(None, path.split("/")):
            if not os.path.lexists(os.path.join(found, name)):
                name = next((each for each in os.listdir(found) if each.lower() == name.lower()), name)
            found = os.path.join(found, name)
        return found

    def getattr(self, path, handle=None):
        stats = os.lstat(self.find(path))
        return {field: getattr(stats, field) for field in STAT_FIELDS}

    def readdir(self, path, handle):
        return [".", "..", *os.listdir(self.find(path))]

    def rename(self, old, new):
        source, target = self.find(old), self.find(new)
        if source == target:
            target = os.path.join(os.path.dirname(source), os.path.basename(new))
        os.rename(source, target)

    def open(self, path, flags):
        return os.open(self.find(path), flags)

    def create(self, path, mode, info=None):
        return os.open(self.find(path), os.O_RDWR | os.O_CREAT, mode)

    def read(self, path, size, offset, handle):
        return os.pread(handle, size, offset)

    def write(self, path, data, offset, handle):
        return os.pwrite(handle, data, offset)

    def release(self, path, handle):
        os.close(handle)

    def truncate(self, path, size, handle=None):
        os.truncate(self.find(path), size)

    def chmod(self, path, mode):
        os.chmod(self.find(path), mode)

    def utimens(self, path, times=None):
        os.utime(self.find(path), times)

    def mkdir(self, path, mode):
        os.mkdir(self.find(path), mode)

    def rmdir(self, path):
        os.rmdir(self.find(path))

    def unlink(self, path):
        os.unlink(self.find(path))

    def symlink(self, path, target):
        os.symlink(target, self.find(path))

    def readlink(self, path):
        return os.readlink(self.find(path))

    def link(self, path, source):
        os.link(self.find(source), self.find(path))

    def statfs(self, path):
        stats = os.statvfs(self.folder)
        return {field: getattr(stats, field) for field in "f_bsize f_frsize f_blocks f_bfree f_bavail".split()}


# The kernel must not remember a name, since a rename of another spelling ends it.
NO_CACHE = {"entry_timeout": 0, "attr_timeout": 0, "negative_timeout": 0}
FUSE(FoldingDisk(sys.argv[1]), sys.argv[2], foreground=True, nothreads=True, use_ino=True, **NO_CACHE)
