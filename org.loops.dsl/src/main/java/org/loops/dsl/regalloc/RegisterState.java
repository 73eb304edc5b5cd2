package org.loops.dsl.regalloc;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.machine.Value;

/** Which value is in which register, at one place. A value is in at most one. */
final class RegisterState {
  private final Value[] holders;
  private long occupied;

  RegisterState(int count) {
    holders = new Value[count];
  }

  long occupied() {
    return occupied;
  }

  Value in(int register) {
    return holders[register];
  }

  /** Gives {@link Registers#NONE} for a value that has no register. */
  int of(Value value) {
    for (long rest = occupied; rest != 0; rest &= rest - 1) {
      if (holders[Long.numberOfTrailingZeros(rest)] == value) {
        return Long.numberOfTrailingZeros(rest);
      }
    }
    return Registers.NONE;
  }

  void put(Value value, int register) {
    holders[register] = value;
    occupied |= Registers.bit(register);
  }

  void free(Value value) {
    occupied &= ~Registers.bit(of(value));
  }

  List<Value> values() {
    List<Value> values = new ArrayList<>();
    for (long rest = occupied; rest != 0; rest &= rest - 1) {
      values.add(holders[Long.numberOfTrailingZeros(rest)]);
    }
    return values;
  }

  RegisterState restrictedTo(List<Value> live) {
    RegisterState rest = new RegisterState(holders.length);
    live.forEach(value -> rest.put(value, of(value)));
    return rest;
  }
}
