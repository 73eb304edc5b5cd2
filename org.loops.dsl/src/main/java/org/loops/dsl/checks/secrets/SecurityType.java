package org.loops.dsl.checks.secrets;

import java.util.function.UnaryOperator;

/**
 * The levels of a value.
 *
 * @param address of a pointer; public for anything else
 * @param content of a word or a bool, or of all the cells of an array
 */
record SecurityType(Level address, Level content) {
  static final SecurityType PUBLIC = new SecurityType(Level.PUBLIC, Level.PUBLIC);

  static SecurityType of(Level content) {
    return content.isPublic() ? PUBLIC : new SecurityType(Level.PUBLIC, content);
  }

  SecurityType join(SecurityType other) {
    return with(address.join(other.address), content.join(other.content));
  }

  SecurityType map(UnaryOperator<Level> change) {
    return with(change.apply(address), change.apply(content));
  }

  SecurityType withContent(Level other) {
    return with(address, other);
  }

  SecurityType withAddress(Level other) {
    return with(other, content);
  }

  private SecurityType with(Level newAddress, Level newContent) {
    return newAddress.isPublic() && newContent.isPublic()
        ? PUBLIC
        : new SecurityType(newAddress, newContent);
  }
}
