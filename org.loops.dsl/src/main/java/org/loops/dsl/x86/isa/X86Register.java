package org.loops.dsl.x86.isa;

import java.util.Locale;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;

/** The registers, each bank in the order of its encoding. A vector one is both XMM and YMM. */
public enum X86Register implements Register {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15,
  XMM0,
  XMM1,
  XMM2,
  XMM3,
  XMM4,
  XMM5,
  XMM6,
  XMM7,
  XMM8,
  XMM9,
  XMM10,
  XMM11,
  XMM12,
  XMM13,
  XMM14,
  XMM15,
  MM0,
  MM1,
  MM2,
  MM3,
  MM4,
  MM5,
  MM6,
  MM7;

  @Override
  @SuppressWarnings("EnumOrdinal") // The constants stand in the order that the number promises.
  public int number() {
    return ordinal();
  }

  /** A general register has its 64-bit name at every width. */
  @Override
  public String nameFor(int bits) {
    String name = name().toLowerCase(Locale.ROOT);
    return bits > 128 ? name.replace("xmm", "ymm") : name;
  }

  @Override
  public Bank bank() {
    if (compareTo(XMM0) < 0) {
      return Bank.GENERAL;
    }
    return compareTo(MM0) < 0 ? Bank.VECTOR : Bank.MMX;
  }
}
