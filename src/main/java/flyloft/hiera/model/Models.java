package flyloft.hiera.model;

/** Turns stored models into checkers. */
public final class Models {}
