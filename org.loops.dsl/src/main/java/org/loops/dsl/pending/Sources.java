package org.loops.dsl.pending;

public interface Sources {
  Sources DISK = new Sources() {};
}
