"""The two simulations again, in Python, for the listings to be compared with.

They take other routes than the listings do: a general solver for the pendulum, and impulses for
the spheres.
"""

import itertools
from dataclasses import dataclass

import numpy as np

SPHERES = [
    (12, 0.42, 1.0, 1.0, 0.6, 0.35),
    (8, 0.36, 3.2, 2.8, -0.7, -0.3),
    (6, 0.32, 3.3, 0.8, -0.5, 0.9),
    (4, 0.28, 0.9, 2.9, 1.1, -0.4),
    (3, 0.24, 2.2, 1.9, -0.3, 1.2),
    (2, 0.21, 2.2, 0.5, 1.4, 0.6),
    (1.5, 0.18, 2.1, 3.3, -1.2, -0.9),
    (1, 0.15, 3.8, 1.8, -1.6, 0.5),
]
"""COLLIDE's own scene. A row is a mass, a radius, x, y, vx and vy."""


@dataclass
class Pendulum:
    """A state is θ1, ω1, θ2 and ω2."""

    m1: float = 2
    l1: float = 2
    m2: float = 1
    l2: float = 1
    g: float = 9.8
    dt: float = 0.01
    start: tuple = (2, 0, 1, 0)

    def slope(self, state):
        theta1, omega1, theta2, omega2 = state
        m, c, s = self.m1 + self.m2, np.cos(theta1 - theta2), np.sin(theta1 - theta2)
        matrix = [[c * self.l1, self.l2], [m * self.l1, c * self.m2 * self.l2]]
        right = [
            -self.g * np.sin(theta2) + s * self.l1 * omega1**2,
            -m * self.g * np.sin(theta1) - s * self.m2 * self.l2 * omega2**2,
        ]
        alpha1, alpha2 = np.linalg.solve(matrix, right)
        return np.array([omega1, alpha1, omega2, alpha2])

    def by_the_blog(self, steps):
        state = np.array(self.start, float)
        for _ in range(int(steps)):
            state[1::2] += self.slope(state)[1::2] * self.dt
            state[::2] += state[1::2] * self.dt
        return state

    def by_runge_kutta(self, steps):
        state = np.array(self.start, float)
        for _ in range(int(steps)):
            k1 = self.slope(state)
            k2 = self.slope(state + k1 * self.dt / 2)
            k3 = self.slope(state + k2 * self.dt / 2)
            k4 = self.slope(state + k3 * self.dt)
            state += (k1 + 2 * k2 + 2 * k3 + k4) * self.dt / 6
        return state

    def energy(self, state):
        """From the bobs' heights and their Cartesian velocities."""
        theta1, omega1, theta2, omega2 = state
        first = self.l1 * omega1 * np.exp(1j * theta1)
        second = first + self.l2 * omega2 * np.exp(1j * theta2)
        height1 = self.l1 * (1 - np.cos(theta1))
        height2 = height1 + self.l2 * (1 - np.cos(theta2))
        kinetic = (self.m1 * abs(first) ** 2 + self.m2 * abs(second) ** 2) / 2
        return kinetic + self.g * (self.m1 * height1 + self.m2 * height2)


def smooth_spheres(rows, steps, e=1, g=0, dt=0.005, box=(4.31, 3.83), parting=True):
    """Gives x, y, vx and vy of each sphere after so many steps, and the count of collisions."""
    table = np.array(rows, float)
    mass, radius, centre, velocity = table[:, 0], table[:, 1:2], table[:, 2:4], table[:, 4:]
    gain, hits = np.array([0, g * dt]), 0
    for _ in range(int(steps)):
        for i, j in itertools.combinations(range(len(table)), 2):
            apart = centre[i] - centre[j]
            distance = np.hypot(*apart)
            depth, normal = radius[i] + radius[j] - distance, apart / distance
            if depth < 0 or (closing := normal @ (velocity[j] - velocity[i])) <= 0:
                continue
            hits += 1
            shares = np.array([[mass[j]], [-mass[i]]]) / (mass[i] + mass[j])
            velocity[[i, j]] += shares * (1 + e) * closing * normal
            if parting:
                centre[[i, j]] += shares * (depth + 1e-6) * normal
                centre[:] = centre.clip(radius, box - radius)
        goal = centre + (velocity + gain / 2) * dt
        free = (radius <= goal) & (goal <= box - radius)
        centre[:] = np.where(free, goal, centre)
        velocity[:] = np.where(free, velocity + gain, -velocity)
    return table[:, 2:], hits
