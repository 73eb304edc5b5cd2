package org.loops.dsl.validator.execution;

import org.loops.dsl.term.Term;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Guard;

/** A read or a write of memory, which is made wherever the guard holds. Trusted. */
public record Access(Guard guard, boolean writes, Term address, int bytes, Origin origin) {
  public Access at(Term other) {
    return new Access(guard, writes, other, bytes, origin);
  }

  /** The condition that so many bytes, a power of two, start at a multiple of their size. */
  public static Term isAligned(Term address, int bytes) {
    return address.and(bytes - 1L).equalTo(0);
  }

  /** The condition that the two have no byte in common. */
  public Term misses(Access other) {
    return ByteArrays.areApart(address, bytes, other.address, other.bytes);
  }
}
