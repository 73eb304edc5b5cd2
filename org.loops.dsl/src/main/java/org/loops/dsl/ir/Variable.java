package org.loops.dsl.ir;

import org.loops.dsl.diagnostics.Span;

/**
 * One declaration. Variables are compared by identity: two of one name are different variables, and
 * a pass that makes copies keeps the programmer's name for the messages.
 */
public final class Variable {
  private final String name;
  private final Type type;
  private final Storage storage;
  private final boolean constant;
  private final Annotations annotations;
  private final Span declaration;

  /**
   * Declares a variable.
   *
   * @param name qualified, as in {@code A::g}, for a global in a namespace
   * @param constant whether this is a pointer that nothing may be written through: one declared
   *     {@code const}, or a parameter that is neither {@code mut} nor returned
   * @param annotations those of the declaration and of its type alias
   */
  public Variable(
      String name,
      Type type,
      Storage storage,
      boolean constant,
      Annotations annotations,
      Span declaration) {
    this.name = name;
    this.type = type;
    this.storage = storage;
    this.constant = constant;
    this.annotations = annotations;
    this.declaration = declaration;
  }

  public static Variable of(String name, Type type, Storage storage, Span declaration) {
    return new Variable(name, type, storage, false, Annotations.NONE, declaration);
  }

  public String name() {
    return name;
  }

  public Type type() {
    return type;
  }

  public Storage storage() {
    return storage;
  }

  public boolean isConstant() {
    return constant;
  }

  public Annotations annotations() {
    return annotations;
  }

  public Span declaration() {
    return declaration;
  }

  public boolean isMmx() {
    return annotations.has(KnownAnnotation.MMX);
  }

  public boolean isArray() {
    return type instanceof Type.Array;
  }

  public boolean isRegisterArray() {
    return isArray() && (storage == Storage.REG || storage == Storage.INLINE);
  }

  /** Whether the source declares it, or the array that it is a cell of. Passes make up others. */
  public boolean isDeclared() {
    return wholeName().equals(declaration.text());
  }

  /** Its name or, for a cell of a register array, the array's. */
  public String wholeName() {
    int bracket = name.indexOf('[');
    return bracket < 0 ? name : name.substring(0, bracket);
  }

  /** Another variable just like this one. */
  public Variable copy() {
    return copy(name, type, storage);
  }

  public Variable copy(String newName, Type newType, Storage newStorage) {
    return new Variable(newName, newType, newStorage, constant, annotations, declaration);
  }

  /** Whether both are copies of what the source calls one variable, or one cell of an array. */
  public boolean isLifeOfSameAs(Variable other) {
    return declaration.equals(other.declaration) && name.equals(other.name);
  }

  public Place.Var at(Span span) {
    return new Place.Var(this, span);
  }

  @Override
  public String toString() {
    return name;
  }
}
