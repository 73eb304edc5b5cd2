package org.loops.dsl.x86.isa;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.AddressModes;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Family;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.arch.Target;

/** x86-64, as the other passes see it. */
public enum X86 implements Target {
  TARGET;

  /** A global is addressed relative to RIP, which takes no index. */
  private static final AddressModes MODES = new AddressModes(Set.of(1L, 2L, 4L, 8L), false, 128);

  private static final List<Register> DWARF_ORDER =
      List.of(
          X86Register.RAX,
          X86Register.RDX,
          X86Register.RCX,
          X86Register.RBX,
          X86Register.RSI,
          X86Register.RDI,
          X86Register.RBP,
          X86Register.RSP);

  @Override
  public Optional<Instruction> instructionFor(Idiom idiom, int bits) {
    return InstructionSet.find(
        switch (idiom) {
          case ADD_WITH_FLAGS -> "ADD_" + bits;
          case SUBTRACT_WITH_FLAGS -> "SUB_" + bits;
          case INCREMENT -> "INC_" + bits;
          case DECREMENT -> "DEC_" + bits;
          case BOOL_TO_WORD -> "SETcc" + (bits == Byte.SIZE ? "" : "_" + bits);
          case SWAP_BYTES -> "BSWAP_" + bits;
          case EXTRACT_BITS, EXTRACT_SIGNED_BITS, INSERT_BITS -> "";
          case EXCHANGE -> "XCHG_" + bits;
          case WORD_TO_VECTOR -> "VMOV_" + bits;
          case EXTRACT_LANE -> "VPEXTR_" + bits;
          case INSERT_LANE -> "VPINSR_" + 128 / bits + "u" + bits;
          case EXTRACT_HALF -> "VEXTRACTI" + bits;
          case JOIN_HALVES -> "concat_2u" + bits;
        });
  }

  @Override
  public boolean isImmediate(long value) {
    return value == (int) value;
  }

  @Override
  public boolean hasNarrowArithmetic() {
    return true;
  }

  @Override
  public boolean overwritesOperands() {
    return true;
  }

  @Override
  public AddressModes addressModes() {
    return MODES;
  }

  @Override
  public Resolution resolve(String written) {
    return IntrinsicName.parse(written).resolve();
  }

  @Override
  public List<Family> families() {
    return InstructionSet.families();
  }

  @Override
  public int pointerBits() {
    return Long.SIZE;
  }

  @Override
  public List<Flag> flags() {
    return List.of(X86Flag.values());
  }

  @Override
  public List<Register> registers() {
    return List.of(X86Register.values());
  }

  @Override
  public Register stackPointer() {
    return X86Register.RSP;
  }

  @Override
  public List<Register> fixedRegisters() {
    return List.of(X86Register.RAX, X86Register.RDX, X86Register.RCX);
  }

  /** The two-byte VEX prefix cannot name a last source from XMM8 on. */
  @Override
  public boolean needsLongPrefix(Register register) {
    return register.bank() == Bank.VECTOR && register.number() >= X86Register.XMM8.number();
  }

  @Override
  public PointerEffect pointerEffect(Instruction row) {
    return switch (row.name()) {
      case "MOV_64" -> PointerEffect.COPY;
      case "LEA_64" -> PointerEffect.ADDRESS;
      case "ADD_64" -> PointerEffect.ADD;
      case "SUB_64" -> PointerEffect.SUBTRACT;
      case "PUSH" -> PointerEffect.PUSH;
      case "POP" -> PointerEffect.POP;
      case "CALL" -> PointerEffect.CALL;
      case "RET" -> PointerEffect.RETURN;
      default -> PointerEffect.OTHER;
    };
  }

  @Override
  public List<Feature> featuresOfWords(int bits) {
    return bits > 128 ? List.of(X86Feature.AVX2) : List.of();
  }

  /** gdb knows the MMX registers only as those of the x87 unit, whose low bits they are. */
  @Override
  public int dwarfNumber(Register register) {
    return switch (register.bank()) {
      case GENERAL ->
          register.number() < DWARF_ORDER.size()
              ? DWARF_ORDER.indexOf(register)
              : register.number();
      case VECTOR -> 17 + register.number() - X86Register.XMM0.number();
      case MMX -> 33 + register.number() - X86Register.MM0.number();
    };
  }

  @Override
  public int bits(Bank bank) {
    return bank == Bank.VECTOR ? 256 : Long.SIZE;
  }
}
