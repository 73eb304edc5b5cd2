package org.loops.dsl.backend.debug;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Register;

/** Where the bytes of a variable are. */
sealed interface DebugLocation {
  record InRegister(Register register) implements DebugLocation {}

  /** So many bytes above the stack pointer. */
  record InFrame(int offset) implements DebugLocation {}

  /** At the address that is kept in another location. */
  record Behind(DebugLocation pointer) implements DebugLocation {}

  /** The cells of a register array, of which some may be nowhere. */
  record InCells(List<Optional<DebugLocation>> cells) implements DebugLocation {}
}
