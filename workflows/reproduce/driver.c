#include "workflows/reproduce/driver.h"

#include "workflows/reproduce/driver_plan.h"

Driver driver_make(Arena *arena, const Counterexample *example, const CheckOptions *options) {
    DriverPlan plan = {.arena = arena};
    Driver driver = {0};
    driver.obstacle = driver_find_input(&plan, example, options, &driver.doubt);
    if (driver.obstacle) return driver;
    driver.program = driver_program(&plan);
    if (!driver.program.size) return (Driver){.obstacle = "the input is too large to set up"};
    driver.module = driver_module(&plan);
    if (!driver.module.size) driver.obstacle = "the functions hold a construct that it cannot stand in for";
    return driver;
}
