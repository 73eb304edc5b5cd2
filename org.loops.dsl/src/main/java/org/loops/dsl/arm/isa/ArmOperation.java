package org.loops.dsl.arm.isa;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Timing;

/** The instructions that Jasmin can name, without their suffixes. */
public enum ArmOperation {
  ADD(Layout.BINARY, "adds"),
  ADC(Layout.WITH_CARRY, "adds two words and the carry"),
  SUB(Layout.BINARY, "subtracts"),
  SBC(Layout.WITH_CARRY, "subtracts, and 1 more if the carry is clear"),
  RSB(Layout.BINARY, "subtracts the first word from the second"),
  AND(Layout.BINARY, "is bitwise and"),
  BIC(Layout.BINARY, "clears the bits that the second word has"),
  EOR(Layout.BINARY, "is bitwise exclusive or"),
  ORR(Layout.BINARY, "is bitwise or"),
  MVN(Layout.MOVE, "inverts each bit"),
  MOV(Layout.MOVE, "copies a register or a constant"),
  MOVT(Layout.TOP_HALF, "replaces the high half by a constant"),
  ADR(Layout.ADDRESS, "computes an address"),
  CMP(Layout.COMPARISON, "sets the flags as a subtraction does"),
  CMN(Layout.COMPARISON, "sets the flags as an addition does"),
  TST(Layout.COMPARISON, "sets the flags as a bitwise and does"),
  LSL(Layout.SHIFT, "shifts left"),
  LSR(Layout.SHIFT, "shifts right"),
  ASR(Layout.SHIFT, "shifts right, and keeps the sign"),
  ROR(Layout.SHIFT, "rotates right"),
  BFC(Layout.CLEAR_FIELD, "clears a field, given by its lowest bit and its width"),
  BFI(Layout.INSERT_FIELD, "replaces a field of the first word by the low bits of the second"),
  UBFX(Layout.EXTRACT_FIELD, "extracts a field, given by its lowest bit and its width"),
  SBFX(Layout.EXTRACT_FIELD, "extracts a field, and extends its sign"),
  UXTB(Layout.EXTENSION, "rotates right, and extends the low byte with zeros"),
  UXTH(Layout.EXTENSION, "rotates right, and extends the low half with zeros"),
  SXTB(Layout.EXTENSION, "rotates right, and extends the sign of the low byte"),
  SXTH(Layout.EXTENSION, "rotates right, and extends the sign of the low half"),
  CLZ(Layout.ONE_REGISTER, "counts the leading zeros"),
  REV(Layout.ONE_REGISTER, "reverses the bytes"),
  REV16(Layout.ONE_REGISTER, "reverses the bytes of each half"),
  REVSH(Layout.ONE_REGISTER, "reverses the bytes of the low half, and extends its sign"),
  MUL(Layout.TWO_REGISTERS, "gives the low half of a product"),
  MLA(Layout.THREE_REGISTERS, "adds a product to the third word"),
  MLS(Layout.THREE_REGISTERS, "subtracts a product from the third word"),
  UMULL(Layout.LONG_PRODUCT, "gives the low and the high half of a product"),
  SMULL(Layout.LONG_PRODUCT, "gives the low and the high half of a signed product"),
  UMLAL(Layout.LONG_SUM, "adds a product to a low and a high half"),
  SMLAL(Layout.LONG_SUM, "adds a signed product to a low and a high half"),
  UMAAL(Layout.LONG_SUM, "adds two words and a product, and gives the low and the high half"),
  SMMUL(Layout.TWO_REGISTERS, "gives the high half of a signed product"),
  SMMULR(Layout.TWO_REGISTERS, "gives the high half of a signed product, rounded"),
  SMULBB(Layout.TWO_REGISTERS, "multiplies two signed low halves"),
  SMULBT(Layout.TWO_REGISTERS, "multiplies a signed low half by a high one"),
  SMULTB(Layout.TWO_REGISTERS, "multiplies a signed high half by a low one"),
  SMULTT(Layout.TWO_REGISTERS, "multiplies two signed high halves"),
  SMLABB(Layout.THREE_REGISTERS, "adds the product of two signed low halves"),
  SMLABT(Layout.THREE_REGISTERS, "adds the product of a signed low half and a high one"),
  SMLATB(Layout.THREE_REGISTERS, "adds the product of a signed high half and a low one"),
  SMLATT(Layout.THREE_REGISTERS, "adds the product of two signed high halves"),
  SMULWB(Layout.TWO_REGISTERS, "gives the top 32 bits of a signed word times a low half"),
  SMULWT(Layout.TWO_REGISTERS, "gives the top 32 bits of a signed word times a high half"),
  UDIV(Layout.TWO_REGISTERS, "divides"),
  SDIV(Layout.TWO_REGISTERS, "divides signed words"),
  LDR(Layout.LOAD, "loads a word"),
  LDRB(Layout.LOAD, "loads a byte, and extends it with zeros"),
  LDRH(Layout.LOAD, "loads two bytes, and extends them with zeros"),
  LDRSB(Layout.LOAD, "loads a byte, and extends its sign"),
  LDRSH(Layout.LOAD, "loads two bytes, and extends their sign"),
  STR(Layout.STORE, "stores a word"),
  STRB(Layout.STORE, "stores the low byte"),
  STRH(Layout.STORE, "stores the low half");

  private final Layout layout;
  private final String description;

  ArmOperation(Layout layout, String description) {
    this.layout = layout;
    this.description = description;
  }

  public Layout layout() {
    return layout;
  }

  String description() {
    return description;
  }

  /** Those that it sets with the suffix {@code S}, or as a comparison without it. */
  public List<Flag> flags() {
    return Arm.TARGET
        .flags()
        .subList(
            0,
            switch (this) {
              case ADD, ADC, SUB, SBC, RSB, CMP, CMN -> 4;
              case AND, BIC, EOR, ORR, MVN, MOV, TST, LSL, LSR, ASR, ROR -> 3;
              case MUL -> 2;
              default -> 0;
            });
  }

  /** As in jasmin-ct, nothing is promised of the instructions for signal processing. */
  Timing timing() {
    return switch (this) {
      case UDIV, SDIV -> Timing.DEPENDENT;
      case REVSH, UMAAL -> Timing.UNSPECIFIED;
      default ->
          EnumSet.range(SMMUL, SMULWT).contains(this) ? Timing.UNSPECIFIED : Timing.INDEPENDENT;
    };
  }

  public boolean isCommutative() {
    return switch (this) {
      case ADD, ADC, AND, EOR, ORR, MUL, TST, CMN -> true;
      default -> false;
    };
  }

  boolean isShorterInPlace() {
    return (layout == Layout.BINARY && this != RSB) || layout == Layout.WITH_CARRY || this == MUL;
  }

  /** Whether its last operand goes through the barrel shifter. {@code MOV}'s is a shift. */
  public boolean takesShift() {
    return this == MVN
        || layout == Layout.BINARY
        || layout == Layout.WITH_CARRY
        || layout == Layout.COMPARISON;
  }

  /** How many bits a load, a store or an extension keeps. */
  int narrowBits() {
    return switch (this) {
      case LDRB, LDRSB, STRB, UXTB, SXTB -> Byte.SIZE;
      case LDRH, LDRSH, STRH, UXTH, SXTH -> Short.SIZE;
      default -> Integer.SIZE;
    };
  }

  public Variant plain() {
    return new Variant(this, false, false, Optional.empty());
  }

  /** The row without a suffix or a shift. */
  public Instruction row() {
    return plain().row();
  }

  public static ArmOperation load(int bits, boolean signed) {
    return bits == Integer.SIZE
        ? LDR
        : bits == Short.SIZE ? (signed ? LDRSH : LDRH) : signed ? LDRSB : LDRB;
  }

  public static ArmOperation store(int bits) {
    return bits == Integer.SIZE ? STR : bits == Short.SIZE ? STRH : STRB;
  }

  public static ArmOperation extension(int bits, boolean signed) {
    return bits == Short.SIZE ? (signed ? SXTH : UXTH) : signed ? SXTB : UXTB;
  }
}
